// The request of RunOp and InferOp, whose tensors and attributes come in lists.
#pragma once

#include <vector>

#include "aicpu/tensor_spec.h"
#include "api/dispatch.h"

namespace aicpu::lib_impl {

// The tensors of a vector, as views. ViewOf(tensor) is found beside the tensor's type.
class ViewList {
 public:
  ViewList() = default;

  template <typename T>
  explicit ViewList(const std::vector<T>& tensors)
      : tensors_(tensors.data()),
        size_(tensors.size()),
        view_at_([](const void* first, size_t i) { return ViewOf(static_cast<const T*>(first)[i]); }) {}

  size_t size() const { return size_; }
  View operator[](size_t i) const { return view_at_(tensors_, i); }

 private:
  const void* tensors_ = nullptr;
  size_t size_ = 0;
  View (*view_at_)(const void*, size_t) = nullptr;
};

uint32_t RunLists(std::string_view op, ViewList inputs, ViewList outputs, const std::vector<Attribute>& attrs,
                  Executor* executor) noexcept;

uint32_t InferLists(std::string_view op, ViewList inputs, const std::vector<Attribute>& attrs,
                    std::vector<TensorSpec>* outputs, Executor* executor) noexcept;

}  // namespace aicpu::lib_impl
