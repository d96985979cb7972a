#pragma once

#include <memory>
#include <vector>

#include "api/list_request.h"

namespace aicpu::lib_impl {

// CANN's Tensor has no strides, so a user's kernel works on dense copies of its views.
class DenseCopies {
 public:
  // Checks the views as a built-in op would. An output is copied too, as a kernel may read it or leave some of it
  // alone.
  DenseCopies(Mode mode, ViewList inputs, ViewList outputs);

  // What the kernel gets in place of each tensor. The very same view has the very same copy.
  const View& input(size_t i) const { return dense_[i]; }
  const View& output(size_t i) const { return dense_[input_count_ + i]; }

  void CopyOutputsBack() const;

 private:
  struct Copy {
    Operand original;
    std::unique_ptr<char[]> memory;
    char* data;
    bool written;
  };

  char* CopyOf(const Operand& tensor, bool written);

  size_t input_count_;
  std::vector<View> dense_;
  std::vector<Copy> copies_;
};

}  // namespace aicpu::lib_impl
