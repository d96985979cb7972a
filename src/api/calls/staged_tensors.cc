#include "api/calls/staged_tensors.h"

#include <algorithm>
#include <cstring>

#include "api/registry/lookup.h"
#include "core/placement.h"
#include "simd/elements.h"

namespace aicpu::lib_impl {
namespace {

bool HasMemory(const Operand& tensor) { return tensor.bytes > 0 && tensor.width > 0 && tensor.data != nullptr; }

void Load(const Operand& tensor, char* copy) {
  const char* elements = Elements(tensor, ThisMachine()).Read(0, tensor.elements, copy);
  if (elements != copy) std::memcpy(copy, elements, tensor.bytes);
}

void Store(const Operand& tensor, const char* copy) {
  if (!tensor.dense()) return Elements(tensor, ThisMachine()).Store(0, tensor.elements, copy);
  std::memcpy(tensor.data, copy, tensor.bytes);
}

bool Differs(const Operand& tensor, const char* copy) {
  const Elements elements(tensor, ThisMachine());
  alignas(kCacheLine) char block[kKiB];
  for (int64_t first = 0, count = 0; first < tensor.elements; first += count) {
    count = std::min(kKiB / tensor.width, tensor.elements - first);
    if (std::memcmp(elements.Read(first, count, block), copy + first * tensor.width, count * tensor.width) != 0)
      return true;
  }
  return false;
}

}  // namespace

StagedTensors::StagedTensors(const OpCall& call, Mode mode)
    : mode_(mode), isolates_(call.isolate_tensors), input_count_(call.inputs.size()) {
  for (const TensorView& input : call.inputs) staged_.push_back(ViewOf(input));
  for (size_t i = 0; i < call.outputs.size() && mode != Mode::kInfer; ++i) staged_.push_back(ViewOf(call.outputs[i]));
  // Ordinary dense tensors are for the kernel to check.
  const auto is_ordinary = [](const View& view) { return view.dense() && view.dims.Product() <= kMostInputElements; };
  if (!isolates_ && std::all_of(staged_.begin(), staged_.end(), is_ordinary)) return;

  names_.resize(staged_.size());
  copied_from_.resize(staged_.size());
  regions_.resize(staged_.size());
  for (size_t i = 0; i < staged_.size(); ++i) {
    names_[i] = IsOutput(i) ? Text({"output ", i - input_count_}) : Text({"input ", i});
    Operand& tensor = given_.emplace_back(Operand::Of(staged_[i], names_[i].c_str()));
    staged_[i].strides = {};
    if (!IsOutput(i) && (mode == Mode::kRun || !tensor.dense())) tensor.RequireWithinLimit();
    if (isolates_) tensor.alignment = 1;  // a copy mends that
    if (NeedsCopy(i)) PlanCopy(i);
    if (mode != Mode::kBound) CheckPlacement(i);
  }
  if (const OperatorSchema* proto = isolates_ ? FindUserSchema(call.op) : nullptr) ShareUpdatedInputs(*proto);

  for (size_t i = 0; i < given_.size(); ++i) {
    if (copied_from_[i] != i) continue;
    // An expanded view can be so large that a few of them would overflow the layout.
    if (given_[i].bytes > INT64_MAX / 2 - layout_.bytes()) throw std::bad_alloc();
    regions_[i] = layout_.Add(given_[i].bytes);
  }
  if (!layout_.Fits(call.options)) layout_.FailToFit(call.options);
  if (mode == Mode::kBound) return;
  scratch_.emplace(layout_, call.options);
  for (size_t i = 0; i < given_.size(); ++i) {
    if (copied_from_[i]) staged_[i].data = scratch_->At(regions_[*copied_from_[i]]);
    if (copied_from_[i] == i) Load(given_[i], staged_[i].as<char>());
  }
}

bool StagedTensors::NeedsCopy(size_t i) const {
  constexpr uintptr_t kCannAlignment = 16;  // what kernels promise Eigen
  const Operand& tensor = given_[i];
  if (tensor.bytes == 0 || (tensor.data == nullptr && mode_ == Mode::kInfer)) return false;
  if (!tensor.dense()) return true;
  if (!isolates_ || tensor.width <= 0) return false;
  if (tensor.data == nullptr) return mode_ == Mode::kBound;  // it may turn out to lie anywhere
  const auto overlaps = [&](const Operand& input) { return HasMemory(input) && MayOverlap(tensor, input); };
  return reinterpret_cast<uintptr_t>(tensor.data) % kCannAlignment != 0 ||
         (IsOutput(i) && std::any_of(given_.data(), given_.data() + input_count_, overlaps));
}

void StagedTensors::PlanCopy(size_t i) {
  const Operand& tensor = given_[i];
  if (!tensor.dense() && !kMovableTypes.Has(tensor.dtype)) {
    Refuse({tensor.name, " has dtype ", tensor.dtype, ", which cannot have strides"});
  }
  if (mode_ != Mode::kBound) RequireUsable(tensor);
  if (IsOutput(i)) RequireDistinctElements(tensor);
  copied_from_[i] = i;
  if (tensor.data == nullptr || (isolates_ && IsOutput(i))) return;
  // The very same view has the very same copy, so that a kernel can work in place.
  for (size_t earlier = 0; earlier < i; ++earlier) {
    if (copied_from_[earlier] == earlier && IsSameView(given_[earlier], tensor)) copied_from_[i] = earlier;
  }
}

void StagedTensors::CheckPlacement(size_t i) const {
  if (!IsOutput(i) || !HasMemory(given_[i])) return;
  for (size_t earlier = isolates_ ? input_count_ : 0; earlier < i; ++earlier) {
    const bool is_checked = isolates_ || copied_from_[i] || copied_from_[earlier];
    if (is_checked && HasMemory(given_[earlier])) RequireApart(given_[i], given_[earlier], /*may_be_same=*/!isolates_);
  }
}

// A proto gives an output the name of an input to say that the two are one tensor, which the kernel updates.
void StagedTensors::ShareUpdatedInputs(const OperatorSchema& proto) {
  // After a dynamic port, a tensor's place no longer tells its port.
  const auto is_placed = [](const std::vector<OperatorSchema::Port>& ports, size_t i) {
    return i < ports.size() && ports[i].arity != OperatorSchema::Arity::kDynamic;
  };
  for (size_t out = input_count_; out < given_.size() && is_placed(proto.outputs, out - input_count_); ++out) {
    for (size_t in = 0; in < input_count_ && is_placed(proto.inputs, in); ++in) {
      if (proto.inputs[in].name != proto.outputs[out - input_count_].name) continue;
      if (given_[in].dtype != given_[out].dtype || given_[in].dims != given_[out].dims) continue;
      if (!HasMemory(given_[in]) || !HasMemory(given_[out])) continue;
      // The kernel writes to this input's copy, so any other input that shared the copy gets its own.
      for (size_t other = in + 1; other < input_count_; ++other) {
        if (copied_from_[other] == in) copied_from_[other] = other;
      }
      copied_from_[in] = copied_from_[out] = in;
    }
  }
}

void StagedTensors::CopyBack() const {
  // An op with no output is there to write to some of its inputs, and nothing says which.
  const bool writes_inputs = staged_.size() == input_count_;
  for (size_t i = 0; i < given_.size(); ++i) {
    if (!copied_from_[i]) continue;
    const char* copy = staged_[i].as<char>();
    if (!IsOutput(i) && !(writes_inputs && Differs(given_[i], copy))) continue;
    RequireDistinctElements(given_[i]);
    Store(given_[i], copy);
  }
}

}  // namespace aicpu::lib_impl
