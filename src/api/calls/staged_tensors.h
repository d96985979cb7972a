#pragma once

#include <optional>
#include <string>
#include <vector>

#include "aicpu/run_op.h"
#include "aicpu/schema.h"
#include "core/call.h"
#include "core/scratch.h"

namespace aicpu::lib_impl {

inline View ViewOf(const TensorView& tensor) {
  const auto dims_of = [](Span<int64_t> list) { return Dims(list.data(), static_cast<int64_t>(list.size())); };
  return {tensor.dtype, tensor.data, dims_of(tensor.dims), dims_of(tensor.strides), /*stated_bytes=*/0};
}

// The tensors that a user's kernel or shape rule gets. CANN's Tensor has no strides, so a view is replaced by a dense
// copy. With OpCall::isolate_tensors, so is whatever else lies otherwise than CANN would have it.
class StagedTensors {
 public:
  // Checks what it copies as a built-in op would. An output is copied too, as a kernel may read it or leave some of it
  // alone. The copies are the call's scratch; in Mode::kBound they are only laid out.
  StagedTensors(const OpCall& call, Mode mode);

  int64_t scratch_bytes() const { return layout_.taken(); }

  const View& input(size_t i) const { return staged_[i]; }
  const View& output(size_t i) const { return staged_[input_count_ + i]; }

  // Passes on what the kernel wrote to the copies.
  void CopyBack() const;

 private:
  bool IsOutput(size_t i) const { return i >= input_count_; }
  bool NeedsCopy(size_t i) const;
  void CheckPlacement(size_t i) const;
  void PlanCopy(size_t i);
  void ShareUpdatedInputs(const OperatorSchema& proto);

  Mode mode_;
  bool isolates_;
  size_t input_count_;
  // Each of these has the inputs and then the outputs.
  std::vector<View> staged_;
  std::vector<std::string> names_;
  std::vector<Operand> given_;
  std::vector<std::optional<size_t>> copied_from_;  // the first tensor to use the same copy, which is filled from it
  std::vector<Region> regions_;                     // of those first tensors
  ScratchLayout layout_;
  std::optional<Scratch> scratch_;
};

}  // namespace aicpu::lib_impl
