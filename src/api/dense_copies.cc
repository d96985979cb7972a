#include "api/dense_copies.h"

#include <algorithm>
#include <string>

#include "core/placement.h"
#include "simd/elements.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl {

DenseCopies::DenseCopies(Mode mode, ViewList inputs, ViewList outputs) : input_count_(inputs.size()) {
  for (size_t i = 0; i < inputs.size(); ++i) dense_.push_back(inputs[i]);
  for (size_t i = 0; i < outputs.size(); ++i) dense_.push_back(outputs[i]);
  // Of dense tensors, the library checks nothing for a user's kernel.
  if (std::all_of(dense_.begin(), dense_.end(), [](const View& view) { return view.dense(); })) return;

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
      RequireUsable(tensor);
      if (written) RequireDistinctElements(tensor);
    }
    for (const Operand& other : placed) {
      if (written && !(tensor.dense() && other.dense())) RequireApart(tensor, other, /*may_be_same=*/true);
    }
    if (tensor.width > 0) placed.push_back(tensor);
    if (!tensor.dense()) dense_[i].data = CopyOf(tensor, written);
  }
}

char* DenseCopies::CopyOf(const Operand& tensor, bool written) {
  for (Copy& copy : copies_) {
    if (!IsSameView(copy.original, tensor)) continue;
    copy.written |= written;
    return copy.data;
  }
  // Aligned, as kernels tell Eigen that their data is.
  std::unique_ptr<char[]> memory(new char[static_cast<size_t>(tensor.bytes) + kCacheLine]);
  char* data = memory.get() + -AddressOf(memory.get()) % kCacheLine;
  Elements(tensor, ThisMachine()).Load(0, tensor.elements, data);
  copies_.push_back({tensor, std::move(memory), data, written});
  return data;
}

void DenseCopies::CopyOutputsBack() const {
  for (const Copy& copy : copies_) {
    if (copy.written) Elements(copy.original, ThisMachine()).Store(0, copy.original.elements, copy.data);
  }
}

}  // namespace aicpu::lib_impl
