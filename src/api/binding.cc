#include "aicpu/lib_impl/binding.h"

#include "api/list_request.h"
#include "core/call_scope.h"

namespace aicpu::lib_impl {

static View ViewOf(const BorrowedTensor& tensor) {
  const auto rank = static_cast<int64_t>(tensor.rank);
  const Dims strides(tensor.strides, tensor.strides != nullptr ? rank : 0);
  return {tensor.dtype, tensor.data, {tensor.dims, rank}, strides, /*stated_bytes=*/0};
}

static AttrView ViewOf(const BorrowedAttr& attr) { return {attr.name, attr.value, attr.other}; }

static Lists ListsOf(const BorrowedCall& call, size_t output_count) {
  return {call.op,
          {call.inputs, call.input_count},
          {call.outputs, output_count},
          {call.attrs, call.attr_count},
          call.options,
          /*from_binding=*/true};
}

uint32_t RunBorrowed(const BorrowedCall& call, SpecSink* written) noexcept {
  return RunLists(ListsOf(call, call.output_count), written);
}

uint32_t InferBorrowed(const BorrowedCall& call, SpecSink& outputs) noexcept {
  return InferLists(ListsOf(call, 0), call.output_count, outputs);
}

uint32_t BoundBorrowed(const BorrowedCall& call, size_t* bytes) noexcept {
  return BoundLists(ListsOf(call, call.output_count), bytes);
}

uint32_t FailBorrowed(std::string_view op, uint32_t status, std::string_view cause) noexcept {
  return Guarded(op, [&]() -> uint32_t { status == KERNEL_STATUS_PARAM_INVALID ? Refuse({cause}) : Fail({cause}); });
}

}  // namespace aicpu::lib_impl
