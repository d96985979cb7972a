// A call in one statement, with no node or context to build:
//   RunOp("ScatterElements", {{data, {2, 3}}, {indices, {1, 3}}, {updates, {1, 3}}}, {{y, {2, 3}}}, {{"axis", 0}});
#pragma once

#include <complex>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "aicpu/attribute.h"
#include "aicpu/call_options.h"
#include "aicpu/export.h"
#include "aicpu/tensor_spec.h"
#include "aicpu/threads.h"
#include "aicpu/types.h"

namespace aicpu {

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
//
// The tag keeps the linker from mixing these types up with those of binaries that know them without strides.
struct [[gnu::abi_tag("strided")]] InputTensor {
  template <typename T>
  InputTensor(const T* pointer, std::vector<int64_t> shape, std::vector<int64_t> steps = {})
      : InputTensor(lib_impl::DataTypeOf<T>(), pointer, std::move(shape), std::move(steps)) {}
  InputTensor(DataType type, const void* pointer, std::vector<int64_t> shape, std::vector<int64_t> steps = {})
      : dtype(type), data(pointer), dims(std::move(shape)), strides(std::move(steps)) {}

  // So that `auto [dtype, data, dims] = tensor;` names those three.
  template <size_t kMember>
  auto& get() {
    return std::get<kMember>(std::tie(dtype, data, dims));
  }
  template <size_t kMember>
  auto& get() const {
    return std::get<kMember>(std::tie(dtype, data, dims));
  }

  DataType dtype;
  const void* data;
  std::vector<int64_t> dims;
  std::vector<int64_t> strides;  // empty if it is dense
};

// A tensor to write, in the same forms. With strides it is a slice, step, reversal or transpose of a dense tensor.
struct [[gnu::abi_tag("strided")]] OutputTensor {
  template <typename T>
  OutputTensor(T * pointer, std::vector<int64_t> shape, std::vector<int64_t> steps = {})
      : OutputTensor(lib_impl::DataTypeOf<T>(), pointer, std::move(shape), std::move(steps)) {}
  OutputTensor(DataType type, void* pointer, std::vector<int64_t> shape, std::vector<int64_t> steps = {})
      : dtype(type), data(pointer), dims(std::move(shape)), strides(std::move(steps)) {}

  // So that `auto [dtype, data, dims] = tensor;` names those three.
  template <size_t kMember>
  auto& get() {
    return std::get<kMember>(std::tie(dtype, data, dims));
  }
  template <size_t kMember>
  auto& get() const {
    return std::get<kMember>(std::tie(dtype, data, dims));
  }

  DataType dtype;
  void* data;
  std::vector<int64_t> dims;
  std::vector<int64_t> strides;
};

// Runs a built-in or registered op, on `executor` if there is one.
AICPU_API uint32_t RunOp(std::string_view op, const std::vector<InputTensor>& inputs,
                         const std::vector<OutputTensor>& outputs, const std::vector<Attribute>& attrs = {},
                         Executor* executor = nullptr) noexcept;

// The same, with the host's threads and memory.
AICPU_API uint32_t RunOpWith(const CallOptions& options, std::string_view op, const std::vector<InputTensor>& inputs,
                             const std::vector<OutputTensor>& outputs,
                             const std::vector<Attribute>& attrs = {}) noexcept;

// The most scratch that RunOpWith takes for these arguments, whatever the tensors hold. No data is read, and pointers
// may be null; if they are, the bound also covers a scatter in place. It fails if no plan fits the limit.
AICPU_API uint32_t ScratchBound(const CallOptions& options, std::string_view op, const std::vector<InputTensor>& inputs,
                                const std::vector<OutputTensor>& outputs, const std::vector<Attribute>& attrs,
                                size_t* bytes) noexcept;

// Tells what RunOp would write. It reads only the values that shapes depend on; other inputs may have null data.
// A failure leaves `outputs` as it was.
AICPU_API uint32_t InferOp(std::string_view op, const std::vector<InputTensor>& inputs,
                           const std::vector<Attribute>& attrs, std::vector<TensorSpec>* outputs,
                           Executor* executor = nullptr) noexcept;

}  // namespace aicpu

template <>
struct std::tuple_size<aicpu::InputTensor> : std::integral_constant<size_t, 3> {};
template <>
struct std::tuple_size<aicpu::OutputTensor> : std::integral_constant<size_t, 3> {};
template <size_t kMember>
struct std::tuple_element<kMember, aicpu::InputTensor>
    : std::tuple_element<kMember, std::tuple<aicpu::DataType, const void*, std::vector<int64_t>>> {};
template <size_t kMember>
struct std::tuple_element<kMember, aicpu::OutputTensor>
    : std::tuple_element<kMember, std::tuple<aicpu::DataType, void*, std::vector<int64_t>>> {};
