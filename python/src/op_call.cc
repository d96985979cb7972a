#include "op_call.h"

#include <algorithm>
#include <string>

#include "aicpu/errors.h"
#include "aicpu/ops.h"
#include "aicpu/status.h"
#include "dtypes.h"
#include "interpreter.h"

namespace aicpu::python {
namespace {

constexpr int kMostSmall = 512;  // elements

nb::object Allocate(const BorrowedTensor& like) {
  return Checked(PyArray_SimpleNewFromDescr(static_cast<int>(like.rank), like.dims, ToNumpyDtype(like.dtype)));
}

// Whether the work on it may outlast giving up the GIL and taking it back.
bool IsLarge(const BorrowedTensor& tensor) {
  double elements = 1;
  for (size_t i = 0; i < tensor.rank; ++i) elements *= static_cast<double>(std::max<int64_t>(tensor.dims[i], 1));
  return elements > kMostSmall;
}

}  // namespace

void RaiseIfFailed(uint32_t status) {
  if (status == KERNEL_STATUS_OK) return;
  const std::string message = LastErrorMessage();
  const bool no_memory = status == KERNEL_STATUS_INNER_ERROR && message.find("out of memory") != std::string::npos;
  // The library shortens a long message by bytes, which may split a character.
  const nb::object text =
      Checked(PyUnicode_DecodeUTF8(message.data(), static_cast<Py_ssize_t>(message.size()), "replace"));
  PyErr_SetObject(no_memory ? PyExc_MemoryError : PyExc_ValueError, text.ptr());
  throw nb::python_error();
}

OpCall::OpCall(std::string_view op) : op_(op) {
  // The most that a built-in op has.
  input_arrays_.reserve(3);
  inputs_.reserve(3);
}

void OpCall::AddInput(Argument input) {
  for (const Argument& output : outputs_) KeepApart(input, output);
  inputs_.push_back(BindInput(op_, input, memory_));
  input_arrays_.push_back(std::move(input.array));
}

void OpCall::AllocateLikeInput() {
  // A view may be expanded beyond all memory, and a bad call should be told its fault, not that.
  if (outputs_[0].array.is_none() && inputs_[0].strides == nullptr) outputs_[0].array = Allocate(inputs_[0]);
}

void OpCall::AllocateVector(nb::handle count, int64_t unit) {
  int64_t length = 0;
  if (!outputs_[0].array.is_none() || !PyLong_CheckExact(count.ptr()) || !nb::try_cast(count, length, false)) return;
  if (length < 1 || length > kMostSmall || unit > kMostSmall) return;
  length *= unit;
  outputs_[0].array = Allocate({inputs_[0].dtype, nullptr, 1, &length, nullptr});
}

void OpCall::Infer(size_t count) {
  const auto infer = [&]() noexcept { return InferBorrowed(Describe(nullptr, count), *this); };
  // Only one op reads enough here to be worth a wait for the GIL: it sums its counts.
  const bool sums = op_ == ops::kRepeatInterleave && inputs_.size() > 1 && IsLarge(inputs_[1]);
  RaiseIfFailed(sums ? WithoutGil(infer) : infer());
}

void OpCall::RunBuiltIn() {
  const BorrowedTensor* outputs = BindOutputs();
  const auto run = [&]() noexcept { return RunBorrowed(Describe(outputs, outputs_.size())); };
  const bool is_large =
      std::any_of(inputs_.begin(), inputs_.end(), IsLarge) || std::any_of(outputs, outputs + outputs_.size(), IsLarge);
  RaiseIfFailed(is_large ? WithoutGil(run) : run());
}

void OpCall::RunAny() {
  const BorrowedTensor* outputs = BindOutputs();
  specs_.assign(outputs, outputs + outputs_.size());
  RaiseIfFailed(WithoutGil([&]() noexcept { return RunBorrowed(Describe(outputs, outputs_.size()), this); }));
}

const BorrowedTensor* OpCall::BindOutputs() {
  auto* outputs = std::pmr::polymorphic_allocator<BorrowedTensor>(&memory_).allocate(outputs_.size());
  for (size_t i = 0; i < outputs_.size(); ++i) {
    if (outputs_[i].array.is_none()) {
      if (specs_.empty()) Infer(outputs_.size());
      outputs_[i].array = Allocate(specs_.at(i));
    }
    outputs[i] = BindOutput(op_, outputs_[i], memory_);
  }
  return outputs;
}

void OpCall::Set(size_t output, DataType dtype, const int64_t* dims, size_t rank) {
  specs_[output] = {dtype, nullptr, rank, CopyDims(dims, rank, memory_), nullptr};
}

lib_impl::BorrowedCall OpCall::Describe(const BorrowedTensor* outputs, size_t count) const {
  return {op_, inputs_.data(), inputs_.size(), outputs, count, attrs_.data(), attrs_.size()};
}

}  // namespace aicpu::python
