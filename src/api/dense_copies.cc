#include "api/dense_copies.h"

#include <algorithm>
#include <string>

#include "core/placement.h"
#include "simd/elements.h"

namespace aicpu::lib_impl {

DenseCopies::DenseCopies(Mode mode, const Lists& lists) : input_count_(lists.inputs.size()) {
  for (size_t i = 0; i < lists.inputs.size(); ++i) dense_.push_back(lists.inputs[i]);
  for (size_t i = 0; i < lists.outputs.size(); ++i) dense_.push_back(lists.outputs[i]);
  // Of dense tensors, the library checks nothing for a user's kernel.
  if (std::all_of(dense_.begin(), dense_.end(), [](const View& view) { return view.dense(); })) return;

  LayOut(mode);
  if (!layout_.Fits(lists.options)) layout_.FailToFit(lists.options);
  if (mode == Mode::kBound) return;
  scratch_.emplace(layout_, lists.options);
  for (const Copy& copy : copies_) {
    Elements(copy.original, ThisMachine()).Load(0, copy.original.elements, scratch_->At(copy.region));
    for (size_t i : copy.tensors) dense_[i].data = scratch_->At(copy.region);
  }
}

void DenseCopies::LayOut(Mode mode) {
  std::vector<std::string> names(dense_.size());
  std::vector<Operand> placed;
  for (size_t i = 0; i < dense_.size(); ++i) {
    const bool written = i >= input_count_;
    names[i] = written ? Text({"output ", i - input_count_}) : Text({"input ", i});
    const Operand tensor = Operand::Of(dense_[i], names[i].c_str());
    dense_[i].strides = {};
    if (tensor.bytes == 0 || (tensor.data == nullptr && (tensor.dense() || mode == Mode::kInfer))) continue;
    if (!tensor.dense()) {
      if (!kMovableTypes.Has(tensor.dtype))
        Refuse({tensor.name, " has dtype ", tensor.dtype, ", which cannot have strides"});
      if (mode != Mode::kBound) RequireUsable(tensor);
      if (written) RequireDistinctElements(tensor);
      Copy& copy = CopyOf(tensor);
      copy.written |= written;
      copy.tensors.push_back(i);
    }
    for (const Operand& other : placed) {
      if (written && !(tensor.dense() && other.dense())) RequireApart(tensor, other, /*may_be_same=*/true);
    }
    if (tensor.width > 0 && mode != Mode::kBound) placed.push_back(tensor);
  }
}

DenseCopies::Copy& DenseCopies::CopyOf(const Operand& tensor) {
  for (Copy& copy : copies_) {
    if (tensor.data != nullptr && IsSameView(copy.original, tensor)) return copy;
  }
  // An expanded view can be so large that a few of them would overflow the layout.
  if (tensor.bytes > INT64_MAX / 2 - layout_.bytes()) throw std::bad_alloc();
  return copies_.emplace_back(Copy{tensor, layout_.Add(tensor.bytes), /*written=*/false, {}});
}

void DenseCopies::CopyOutputsBack() const {
  for (const Copy& copy : copies_) {
    if (copy.written)
      Elements(copy.original, ThisMachine()).Store(0, copy.original.elements, scratch_->At(copy.region));
  }
}

}  // namespace aicpu::lib_impl
