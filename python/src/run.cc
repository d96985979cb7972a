#include "run.h"

#include <string>
#include <string_view>

#include "aicpu/aicpu.h"
#include "dtypes.h"
#include "interpreter.h"

namespace aicpu::python {
namespace {

void RaiseIfFailed(uint32_t status) {
  if (status == KERNEL_STATUS_OK) return;
  const std::string message = LastErrorMessage();
  // The library shortens a long message by bytes, which may split a character.
  const nb::object text =
      Checked(PyUnicode_DecodeUTF8(message.data(), static_cast<Py_ssize_t>(message.size()), "replace"));
  // Bad input aside, a built-in op fails only for want of memory.
  PyErr_SetObject(status == KERNEL_STATUS_PARAM_INVALID ? PyExc_ValueError : PyExc_MemoryError, text.ptr());
  throw nb::python_error();
}

std::vector<TensorSpec> Infer(const char* op, const std::vector<InputTensor>& inputs,
                              const std::vector<Attribute>& attrs) {
  std::vector<TensorSpec> specs;
  const auto infer = [&]() noexcept { return InferOp(op, inputs, attrs, &specs); };
  // Only one op reads enough here to be worth a wait for the GIL: it sums its counts.
  RaiseIfFailed(std::string_view(op) == ops::kRepeatInterleave ? WithoutGil(infer) : infer());
  return specs;
}

nb::object Allocate(DataType dtype, const std::vector<int64_t>& dims) {
  return Checked(PyArray_SimpleNewFromDescr(static_cast<int>(dims.size()), dims.data(), ToNumpyDtype(dtype)));
}

}  // namespace

std::vector<InputTensor> BindInputs(const char* op, Arguments inputs, Arguments outs) {
  std::vector<InputTensor> tensors;
  tensors.reserve(inputs.size());
  for (Argument* input : inputs) {
    for (const Argument* out : outs) KeepApart(*input, *out);
    tensors.push_back(BindInput(op, *input));
  }
  return tensors;
}

void AllocateLike(const InputTensor& input, Argument& out) {
  // A view may be expanded beyond all memory, and a bad call should be told its fault, not that.
  if (out.array.is_none() && input.strides.empty()) out.array = Allocate(input.dtype, input.dims);
}

void Run(const char* op, const std::vector<InputTensor>& inputs, Arguments outs, const std::vector<Attribute>& attrs) {
  std::vector<TensorSpec> specs;
  std::vector<OutputTensor> outputs;
  outputs.reserve(outs.size());
  for (Argument* out : outs) {
    if (out->array.is_none()) {
      if (specs.empty()) specs = Infer(op, inputs, attrs);
      out->array = Allocate(specs[outputs.size()].dtype, specs[outputs.size()].dims);
    }
    outputs.push_back(BindOutput(op, *out));
  }
  RaiseIfFailed(WithoutGil([&]() noexcept { return RunOp(op, inputs, outputs, attrs); }));
}

}  // namespace aicpu::python
