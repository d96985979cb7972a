#include "checks/tiling.h"

#include <map>

#include "text.h"

namespace aicpu_check {
namespace {

constexpr size_t kMaxTilings = 24;  // for each anchor

bool CanTile(const Operand& tensor) { return tensor.size_matches_shape() && !tensor.spec.dims.empty(); }

int RankOf(const Operand& tensor) { return static_cast<int>(tensor.spec.dims.size()); }

// The axes along which a tensor might follow the anchor, the likeliest first. Those are the axes of the anchor's
// length: first the one that broadcasting would align with it, and then the one at the same position.
std::vector<int> ChoicesFor(const Call& call, const Operand& tensor, Anchor anchor) {
  if (!CanTile(tensor)) return {kUntiled};
  const Operand& leader = call.operands[anchor.operand];
  std::vector<int> axes = {anchor.axis + RankOf(tensor) - RankOf(leader), anchor.axis};
  for (int axis = 0; axis < RankOf(tensor); ++axis) axes.push_back(axis);
  std::vector<int> choices;
  for (const bool same_length : {true, false}) {
    for (const int axis : axes) {
      if (axis < 0 || axis >= RankOf(tensor) || std::count(choices.begin(), choices.end(), axis) > 0) continue;
      if ((tensor.spec.dims[axis] == leader.spec.dims[anchor.axis]) == same_length) choices.push_back(axis);
    }
    if (same_length) choices.push_back(kUntiled);
  }
  return choices;
}

// Whether two tensors must be tiled alike: they have the same spec, or share memory that is written.
bool MoveTogether(const Call& call, const Operand& a, const Operand& b) {
  if (a.buffer >= 0 && a.buffer == b.buffer && call.MayBeWritten(a.buffer)) return true;
  return a.is_output == b.is_output && a.spec == b.spec && CanTile(a) == CanTile(b);
}

bool IsPossible(const Call& call, const Tiling& tiling) {
  bool has_input = false;
  for (int i = 0; i < call.size(); ++i) {
    if (tiling[i] == kUntiled) continue;
    const Operand& tensor = call.operands[i];
    has_input = has_input || !tensor.is_output;
    for (int k = 0; k < call.size(); ++k) {
      const Operand& other = call.operands[k];
      const bool is_same = other.spec == tensor.spec && CanTile(other) && tiling[k] == tiling[i];
      if (MoveTogether(call, tensor, other) && !is_same) return false;
    }
  }
  return has_input && CopiesFor(call, tiling, INT64_MAX) >= 3;
}

}  // namespace

std::vector<Anchor> AnchorsOf(const Call& call) {
  std::vector<Anchor> anchors;
  const auto add = [&](int operand) {
    const Operand& tensor = call.operands[operand];
    for (int k = 0; k < RankOf(tensor) && CanTile(tensor); ++k)
      anchors.push_back({operand, k == 0 ? 0 : RankOf(tensor) - k});
  };
  if (call.input_count() < call.size()) add(call.input_count());
  for (int i = 0; i < call.input_count(); ++i) add(i);
  return anchors;
}

std::vector<Tiling> TilingsAround(const Call& call, Anchor anchor) {
  std::vector<int> leaders(call.size());  // for each operand, the first of the group that moves together
  std::vector<std::vector<int>> choices;
  for (int i = 0; i < call.size(); ++i) {
    const Operand& tensor = call.operands[i];
    while (!MoveTogether(call, call.operands[leaders[i]], tensor)) ++leaders[i];
    const bool is_anchored = MoveTogether(call, tensor, call.operands[anchor.operand]);
    choices.push_back(is_anchored ? std::vector{anchor.axis} : ChoicesFor(call, tensor, anchor));
  }

  // Each group in turn extends every tiling so far by each of its choices. A later choice costs more, and the cheapest
  // stay.
  std::multimap<size_t, Tiling> by_cost = {{0, {}}};
  for (int i = 0; i < call.size(); ++i) {
    std::multimap<size_t, Tiling> longer;
    for (const auto& [cost, tiling] : by_cost) {
      const std::vector<int> axes = leaders[i] == i ? choices[i] : std::vector{tiling[leaders[i]]};
      for (size_t k = 0; k < axes.size(); ++k) longer.emplace(cost + k, tiling)->second.push_back(axes[k]);
    }
    while (longer.size() > kMaxTilings) longer.erase(std::prev(longer.end()));
    by_cost = std::move(longer);
  }
  std::vector<Tiling> tilings;
  for (const auto& [cost, tiling] : by_cost) {
    if (IsPossible(call, tiling)) tilings.push_back(tiling);
  }
  return tilings;
}

Call Tile(const Call& call, const Tiling& tiling, int64_t copies) {
  Call tiled = call;
  tiled.changes = Text("tiled ", copies, " times");
  for (int i = 0; i < call.size(); ++i) {
    if (tiling[i] == kUntiled) continue;
    Operand& tensor = tiled.operands[i];
    const auto shares = [&](const Operand& other) { return &other != &tensor && other.buffer == tensor.buffer; };
    if (!tiled.MayBeWritten(tensor.buffer) && tiled.AnyOperand(shares)) {
      tiled.buffers.push_back(call.buffers[tensor.buffer]);
      tensor.buffer = static_cast<int>(tiled.buffers.size()) - 1;
    }
    Buffer& buffer = tiled.buffers[tensor.buffer];
    buffer.bytes.resize(tensor.spec.bytes());
    buffer.block = Spec{tensor.spec.dtype, {tensor.spec.dims.begin() + tiling[i], tensor.spec.dims.end()}}.bytes();
    buffer.copies = copies;
    buffer.size_is_known = true;
    buffer.overlaps = false;
    tensor.spec.dims[tiling[i]] *= copies;
    tensor.final_spec = tensor.spec;
    tensor.data_size *= copies;
    tiled.changes += Text(", ", call.Name(i), " to ", List(tensor.spec.dims));
  }
  return tiled;
}

int64_t CopiesFor(const Call& call, const Tiling& tiling, int64_t elements) {
  int64_t largest = 1;
  int64_t tiled_bytes = 1;
  int64_t other_bytes = 0;
  for (int i = 0; i < call.size(); ++i) {
    const Operand& tensor = call.operands[i];
    if (tiling[i] != kUntiled) largest = std::max(largest, tensor.spec.elements());
    (tiling[i] != kUntiled ? tiled_bytes : other_bytes) += tensor.buffer < 0 ? 0 : call.buffers[tensor.buffer].size();
  }
  return std::min(std::max<int64_t>(elements / largest | 1, 3), (kMaxCallBytes - other_bytes) / tiled_bytes);
}

}  // namespace aicpu_check
