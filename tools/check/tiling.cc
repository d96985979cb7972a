#include "tiling.h"

#include <algorithm>
#include <map>

#include "text.h"

namespace aicpu_check {
namespace {

constexpr size_t kMostTilings = 24;  // around one anchor

bool CanTile(const Operand& it) { return it.is_consistent() && !it.spec.dims.empty(); }

int RankOf(const Operand& it) { return static_cast<int>(it.spec.dims.size()); }

// An axis of the anchor's length is likeliest: first as broadcasting would align it, then as a batch would.
std::vector<int> ChoicesFor(const Call& call, const Operand& it, Anchor anchor) {
  if (!CanTile(it)) return {kUntiled};
  const Operand& leader = call.operands[anchor.operand];
  std::vector<int> axes = {anchor.axis + RankOf(it) - RankOf(leader), anchor.axis};
  for (int axis = 0; axis < RankOf(it); ++axis) axes.push_back(axis);
  std::vector<int> choices;
  for (const bool same_length : {true, false}) {
    for (const int axis : axes) {
      if (axis < 0 || axis >= RankOf(it) || std::count(choices.begin(), choices.end(), axis) > 0) continue;
      if ((it.spec.dims[axis] == leader.spec.dims[anchor.axis]) == same_length) choices.push_back(axis);
    }
    if (same_length) choices.push_back(kUntiled);
  }
  return choices;
}

// Alike tensors are tiled alike, and so are those that share memory which is written.
bool MoveTogether(const Call& call, const Operand& a, const Operand& b) {
  if (a.buffer >= 0 && a.buffer == b.buffer && call.IsWritten(a.buffer)) return true;
  return a.is_output == b.is_output && a.spec == b.spec && CanTile(a) == CanTile(b);
}

bool IsPossible(const Call& call, const Tiling& tiling) {
  bool has_input = false;
  for (int i = 0; i < call.size(); ++i) {
    if (tiling[i] == kUntiled) continue;
    const Operand& it = call.operands[i];
    has_input = has_input || !it.is_output;
    for (int k = 0; k < call.size(); ++k) {
      const Operand& other = call.operands[k];
      const bool is_same = other.spec == it.spec && CanTile(other) && tiling[k] == tiling[i];
      if (MoveTogether(call, it, other) && !is_same) return false;
    }
  }
  return has_input && CopiesFor(call, tiling, INT64_MAX) >= 3;
}

}  // namespace

std::vector<Anchor> AnchorsOf(const Call& call) {
  std::vector<Anchor> anchors;
  const auto add = [&](int operand) {
    const Operand& it = call.operands[operand];
    for (int k = 0; k < RankOf(it) && CanTile(it); ++k) anchors.push_back({operand, k == 0 ? 0 : RankOf(it) - k});
  };
  if (call.input_count() < call.size()) add(call.input_count());
  for (int i = 0; i < call.input_count(); ++i) add(i);
  return anchors;
}

std::vector<Tiling> TilingsAround(const Call& call, Anchor anchor) {
  std::vector<int> leaders(call.size());
  std::vector<std::vector<int>> choices;
  for (int i = 0; i < call.size(); ++i) {
    const Operand& it = call.operands[i];
    while (!MoveTogether(call, call.operands[leaders[i]], it)) ++leaders[i];
    const bool is_anchored = MoveTogether(call, it, call.operands[anchor.operand]);
    choices.push_back(is_anchored ? std::vector{anchor.axis} : ChoicesFor(call, it, anchor));
  }

  // Each leader in turn multiplies the tilings so far by its choices, and the likeliest stay.
  std::multimap<size_t, Tiling> by_cost = {{0, {}}};
  for (int i = 0; i < call.size(); ++i) {
    std::multimap<size_t, Tiling> longer;
    for (const auto& [cost, tiling] : by_cost) {
      const std::vector<int> axes = leaders[i] == i ? choices[i] : std::vector{tiling[leaders[i]]};
      for (size_t k = 0; k < axes.size(); ++k) longer.emplace(cost + k, tiling)->second.push_back(axes[k]);
    }
    while (longer.size() > kMostTilings) longer.erase(std::prev(longer.end()));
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
  tiled.tiling = Text("tiled ", copies, " times");
  for (int i = 0; i < call.size(); ++i) {
    if (tiling[i] == kUntiled) continue;
    Operand& it = tiled.operands[i];
    const auto shares = [&](const Operand& other) { return &other != &it && other.buffer == it.buffer; };
    if (!tiled.IsWritten(it.buffer) && std::any_of(tiled.operands.begin(), tiled.operands.end(), shares)) {
      tiled.buffers.push_back(call.buffers[it.buffer]);
      it.buffer = static_cast<int>(tiled.buffers.size()) - 1;
    }
    Buffer& buffer = tiled.buffers[it.buffer];
    buffer.bytes.resize(it.spec.bytes());
    buffer.block = Spec{it.spec.dtype, {it.spec.dims.begin() + tiling[i], it.spec.dims.end()}}.bytes();
    buffer.copies = copies;
    buffer.bounded = true;
    buffer.overlaps = false;
    it.spec.dims[tiling[i]] *= copies;
    it.final_spec = it.spec;
    it.data_size *= copies;
    tiled.tiling += Text(", ", it.name.empty() ? call.Label(i) : it.name, " to ", List(it.spec.dims));
  }
  return tiled;
}

int64_t CopiesFor(const Call& call, const Tiling& tiling, int64_t elements) {
  int64_t largest = 1;
  int64_t tiled_bytes = 1;
  int64_t other_bytes = 0;
  for (int i = 0; i < call.size(); ++i) {
    const Operand& it = call.operands[i];
    if (tiling[i] != kUntiled) largest = std::max(largest, it.spec.elements());
    (tiling[i] != kUntiled ? tiled_bytes : other_bytes) += it.buffer < 0 ? 0 : call.buffers[it.buffer].size();
  }
  return std::min(std::max<int64_t>(elements / largest | 1, 3), (kMostBytes - other_bytes) / tiled_bytes);
}

}  // namespace aicpu_check
