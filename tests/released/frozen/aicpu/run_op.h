// A call in one statement, with no node or context to build:
//   RunOp("ScatterElements", {{data, {2, 3}}, {indices, {1, 3}}, {updates, {1, 3}}}, {{y, {2, 3}}}, {{"axis", 0}});
#pragma once

#include <complex>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "aicpu/export.h"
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
struct InputTensor {
  template <typename T>
  InputTensor(const T* pointer, std::vector<int64_t> shape)
      : InputTensor(lib_impl::DataTypeOf<T>(), pointer, std::move(shape)) {}
  InputTensor(DataType type, const void* pointer, std::vector<int64_t> shape)
      : dtype(type), data(pointer), dims(std::move(shape)) {}

  DataType dtype;
  const void* data;
  std::vector<int64_t> dims;
};

// A tensor to write, in the same two forms.
struct OutputTensor {
  template <typename T>
  OutputTensor(T* pointer, std::vector<int64_t> shape)
      : OutputTensor(lib_impl::DataTypeOf<T>(), pointer, std::move(shape)) {}
  OutputTensor(DataType type, void* pointer, std::vector<int64_t> shape)
      : dtype(type), data(pointer), dims(std::move(shape)) {}

  DataType dtype;
  void* data;
  std::vector<int64_t> dims;
};

// {name, value}. An integer of any type is an int, a double is a float, and a string literal is a string.
struct Attribute {
  using Value = std::variant<std::monostate, int64_t, bool, float, std::string, DataType, std::vector<int64_t>,
                             std::vector<float>>;

  template <typename T>
  Attribute(std::string key, T content) : name(std::move(key)) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      value.emplace<int64_t>(static_cast<int64_t>(content));
    } else if constexpr (std::is_floating_point_v<T>) {
      value.emplace<float>(static_cast<float>(content));
    } else if constexpr (std::is_convertible_v<T, const char*>) {
      if (const char* text = content) value.emplace<std::string>(text);
    } else if constexpr (std::is_same_v<T, std::string_view>) {
      value.emplace<std::string>(content);
    } else {
      value = std::move(content);
    }
  }

  template <typename T>
  Attribute(std::string key, std::initializer_list<T> list)
      : Attribute(std::move(key),
                  std::vector<std::conditional_t<std::is_integral_v<T>, int64_t, float>>(list.begin(), list.end())) {}

  // Copies by assignment, as libstdc++ 12 crashes if memory runs out in this variant's copy constructor.
  Attribute(const Attribute& other) : name(other.name) { value = other.value; }  // NOLINT(*-member-initializer)
  Attribute(Attribute&&) = default;
  Attribute& operator=(const Attribute&) = default;
  Attribute& operator=(Attribute&&) = default;
  ~Attribute() = default;

  std::string name;
  Value value;
};

// What to allocate for an output. A dim of -1 is unknown, and the dims {-2} mean an unknown rank.
struct TensorSpec {
  DataType dtype = DT_UNDEFINED;
  std::vector<int64_t> dims;
};

// Runs a built-in or registered op, on `executor` if there is one.
AICPU_API uint32_t RunOp(std::string_view op, const std::vector<InputTensor>& inputs,
                         const std::vector<OutputTensor>& outputs, const std::vector<Attribute>& attrs = {},
                         Executor* executor = nullptr) noexcept;

// Tells what RunOp would write. It reads only the values that shapes depend on; other inputs may have null data.
// A failure leaves `outputs` as it was.
AICPU_API uint32_t InferOp(std::string_view op, const std::vector<InputTensor>& inputs,
                           const std::vector<Attribute>& attrs, std::vector<TensorSpec>* outputs,
                           Executor* executor = nullptr) noexcept;

}  // namespace aicpu
