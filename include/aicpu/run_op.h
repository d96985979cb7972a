// Runs an op by name, with no node or context to build. OpCall borrows its arguments. RunOp and its kin wrap it, for a
// call in one statement:
//   RunOp("ScatterElements", {{data, {2, 3}}, {indices, {1, 3}}, {updates, {1, 3}}}, {{y, {2, 3}}}, {{"axis", 0}});
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "aicpu/attribute.h"
#include "aicpu/call_options.h"
#include "aicpu/export.h"
#include "aicpu/span.h"
#include "aicpu/threads.h"
#include "aicpu/types.h"

namespace aicpu {

// A tensor whose data, dims and strides are all borrowed.
struct TensorView {
  DataType dtype = DT_UNDEFINED;  // left so, the view stands for an optional input that is absent
  void* data = nullptr;           // element [0, ..., 0]
  Span<int64_t> dims = {};
  Span<int64_t> strides = {};  // in elements; none for a dense, row-major tensor
};

// Is given the dtype and dims of each output in turn. The dims last only until it returns. A dim of -1 is unknown, and
// the dims {-2} mean an unknown rank. If it throws, the call fails.
using SpecSink = std::function<void(DataType dtype, Span<int64_t> dims)>;

// One call of a built-in or registered op. A small call of a built-in op allocates nothing.
//
// Each attribute is converted to its declared kind, so that 2 for a float is 2.0. A built-in op refuses any unknown
// name, and an op with a proto refuses one that looks like a declared name.
struct AICPU_API OpCall {
  std::string_view op;
  Span<TensorView> inputs = {};
  Span<TensorView> outputs = {};
  Span<Attribute> attrs = {};
  CallOptions options = {};
  // Gives a registered kernel the memory that CANN would, by way of copies if need be: each tensor is aligned to 16
  // bytes, and no output overlaps an input, unless the proto gives the two one name. Built-in ops ignore this.
  bool isolate_tensors = false;

  // After a success, `written` is given the outputs' dims as the kernel left them, which a kernel such as Where sets.
  uint32_t Run(const SpecSink& written = {}) const noexcept;

  // Tells `inferred` what Run would write. It reads only the values that shapes depend on; other inputs may have null
  // data. It ignores `outputs`. Only an op that has a dynamic output needs `output_count`.
  uint32_t Infer(const SpecSink& inferred, size_t output_count = 0) const noexcept;

  // As Infer, but gives the largest dims that the outputs can have, if the op has a rule for those. Such a kernel fills
  // the start of an output of that size, and sets its dims.
  uint32_t InferLargest(const SpecSink& inferred, size_t output_count = 0) const noexcept;

  // The most scratch that Run takes, whatever the tensors hold. No data is read, and pointers may be null; if they are,
  // the bound also covers a scatter in place. It fails if no plan fits the limit.
  uint32_t ScratchBound(size_t* bytes) const noexcept;
};

namespace lib_impl {

template <typename T>
constexpr DataType DataTypeOf() {
  if constexpr (std::is_same_v<T, bool>) {
    return DT_BOOL;
  } else if constexpr (std::is_same_v<T, float>) {
    return DT_FLOAT;
  } else if constexpr (std::is_same_v<T, double>) {
    return DT_DOUBLE;
  } else if constexpr (std::is_same_v<T, std::complex<float>>) {
    return DT_COMPLEX64;
  } else if constexpr (std::is_same_v<T, std::complex<double>>) {
    return DT_COMPLEX128;
  } else {
    // Plain char is left out because its sign differs between platforms.
    static_assert(std::is_integral_v<T> && !std::is_same_v<T, char> && sizeof(T) <= 8,
                  "this element type has no DataType: write the tensor as {dtype, pointer, dims}");
    constexpr DataType kBySign[2][4] = {{DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64},
                                        {DT_INT8, DT_INT16, DT_INT32, DT_INT64}};
    return kBySign[std::is_signed_v<T>][sizeof(T) == 8 ? 3 : sizeof(T) / 2];
  }
}

}  // namespace lib_impl

// A tensor to read: {pointer, dims}, or {dtype, pointer, dims} where C++ has no such type. The data is borrowed.
// It is dense and row-major unless strides follow the dims. Those count elements, and may be 0 or negative; the pointer
// is that of element [0, ..., 0].
struct InputTensor {
  template <typename T>
  InputTensor(const T* pointer, std::vector<int64_t> shape, std::vector<int64_t> steps = {})
      : InputTensor(lib_impl::DataTypeOf<T>(), pointer, std::move(shape), std::move(steps)) {}
  InputTensor(DataType type, const void* pointer, std::vector<int64_t> shape, std::vector<int64_t> steps = {})
      : dtype(type), data(pointer), dims(std::move(shape)), strides(std::move(steps)) {}

  DataType dtype;
  const void* data;
  std::vector<int64_t> dims;
  std::vector<int64_t> strides;  // empty if it is dense
};

// A tensor to write, in the same forms. With strides it is a slice, step, reversal or transpose of a dense tensor.
struct OutputTensor {
  template <typename T>
  OutputTensor(T* pointer, std::vector<int64_t> shape, std::vector<int64_t> steps = {})
      : OutputTensor(lib_impl::DataTypeOf<T>(), pointer, std::move(shape), std::move(steps)) {}
  OutputTensor(DataType type, void* pointer, std::vector<int64_t> shape, std::vector<int64_t> steps = {})
      : dtype(type), data(pointer), dims(std::move(shape)), strides(std::move(steps)) {}

  DataType dtype;
  void* data;
  std::vector<int64_t> dims;
  std::vector<int64_t> strides;
};

// What to allocate for an output. A dim of -1 is unknown, and the dims {-2} mean an unknown rank.
struct TensorSpec {
  DataType dtype = DT_UNDEFINED;
  std::vector<int64_t> dims;
};

// As OpCall::Run, on `executor` if there is one. These functions are for frameworks, which attach attributes of their
// own: a built-in op ignores an unknown one whose name begins with "_" or whose value is a dtype.
AICPU_API uint32_t RunOp(std::string_view op, const std::vector<InputTensor>& inputs,
                         const std::vector<OutputTensor>& outputs, const std::vector<Attribute>& attrs = {},
                         Executor* executor = nullptr) noexcept;

// The same, with the host's threads and memory.
AICPU_API uint32_t RunOpWith(const CallOptions& options, std::string_view op, const std::vector<InputTensor>& inputs,
                             const std::vector<OutputTensor>& outputs,
                             const std::vector<Attribute>& attrs = {}) noexcept;

// As OpCall::ScratchBound, for RunOpWith.
AICPU_API uint32_t ScratchBound(const CallOptions& options, std::string_view op, const std::vector<InputTensor>& inputs,
                                const std::vector<OutputTensor>& outputs, const std::vector<Attribute>& attrs,
                                size_t* bytes) noexcept;

// As OpCall::Infer. An op that has a dynamic output gets as many as `outputs` has. A failure leaves it as it was.
AICPU_API uint32_t InferOp(std::string_view op, const std::vector<InputTensor>& inputs,
                           const std::vector<Attribute>& attrs, std::vector<TensorSpec>* outputs,
                           Executor* executor = nullptr) noexcept;

}  // namespace aicpu
