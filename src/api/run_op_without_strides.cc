// RunOp and InferOp for binaries whose InputTensor and OutputTensor have no strides. The layouts here are theirs, and
// must not change.
#include "aicpu/export.h"
#include "api/list_request.h"

namespace aicpu {

using lib_impl::View;

struct InputTensor {
  DataType dtype;
  void* data;
  std::vector<int64_t> dims;
};

struct OutputTensor : InputTensor {};

static View ViewOf(const InputTensor& tensor) {
  return {tensor.dtype, tensor.data, tensor.dims, /*strides=*/{}, /*stated_bytes=*/0};
}

AICPU_API uint32_t RunOp(std::string_view op, const std::vector<InputTensor>& inputs,
                         const std::vector<OutputTensor>& outputs, const std::vector<Attribute>& attrs,
                         Executor* executor) noexcept {
  return lib_impl::RunLists({op, inputs, outputs, attrs, {executor}});
}

AICPU_API uint32_t InferOp(std::string_view op, const std::vector<InputTensor>& inputs,
                           const std::vector<Attribute>& attrs, std::vector<TensorSpec>* outputs,
                           Executor* executor) noexcept {
  return lib_impl::InferLists({op, inputs, {}, attrs, {executor}}, outputs);
}

}  // namespace aicpu
