#include "aicpu/run_op.h"

#include "api/list_request.h"

namespace aicpu {

template <typename Tensor>
static lib_impl::View ViewOf(const Tensor& tensor) {
  return {tensor.dtype, const_cast<void*>(tensor.data), tensor.dims, tensor.strides, /*stated_bytes=*/0};
}

uint32_t RunOp(std::string_view op, const std::vector<InputTensor>& inputs, const std::vector<OutputTensor>& outputs,
               const std::vector<Attribute>& attrs, Executor* executor) noexcept {
  return lib_impl::RunLists({op, inputs, outputs, attrs, {executor}});
}

uint32_t RunOpWith(const CallOptions& options, std::string_view op, const std::vector<InputTensor>& inputs,
                   const std::vector<OutputTensor>& outputs, const std::vector<Attribute>& attrs) noexcept {
  return lib_impl::RunLists({op, inputs, outputs, attrs, options});
}

uint32_t ScratchBound(const CallOptions& options, std::string_view op, const std::vector<InputTensor>& inputs,
                      const std::vector<OutputTensor>& outputs, const std::vector<Attribute>& attrs,
                      size_t* bytes) noexcept {
  return lib_impl::BoundLists({op, inputs, outputs, attrs, options}, bytes);
}

uint32_t InferOp(std::string_view op, const std::vector<InputTensor>& inputs, const std::vector<Attribute>& attrs,
                 std::vector<TensorSpec>* outputs, Executor* executor) noexcept {
  return lib_impl::InferLists({op, inputs, {}, attrs, {executor}}, outputs);
}

}  // namespace aicpu
