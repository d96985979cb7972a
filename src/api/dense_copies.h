#pragma once

#include <optional>
#include <vector>

#include "api/lists.h"
#include "core/call.h"
#include "core/scratch.h"

namespace aicpu::lib_impl {

// CANN's Tensor has no strides, so a user's kernel works on dense copies of its views.
class DenseCopies {
 public:
  // Checks the views as a built-in op would. An output is copied too, as a kernel may read it or leave some of it
  // alone. The copies are the call's scratch; in Mode::kBound they are only laid out.
  DenseCopies(Mode mode, const Lists& lists);

  int64_t scratch_bytes() const { return layout_.taken(); }

  // What the kernel gets in place of each tensor. The very same view has the very same copy.
  const View& input(size_t i) const { return dense_[i]; }
  const View& output(size_t i) const { return dense_[input_count_ + i]; }

  void CopyOutputsBack() const;

 private:
  struct Copy {
    Operand original;
    Region region;
    bool written;
    std::vector<size_t> tensors;  // that it stands for
  };

  void LayOut(Mode mode);
  Copy& CopyOf(const Operand& tensor);

  size_t input_count_;
  std::vector<View> dense_;
  std::vector<Copy> copies_;
  ScratchLayout layout_;
  std::optional<Scratch> scratch_;
};

}  // namespace aicpu::lib_impl
