#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "aicpu/kernel.h"

namespace aicpu {

// {name, value}. An integer of any type is an int, a double is a float, and a string literal is a string.
struct AICPU_API Attribute {
  // In the order of OperatorSchema::AttrKind.
  using Value = std::variant<std::monostate, int64_t, bool, float, std::string, DataType, std::vector<int64_t>,
                             std::vector<float>, std::vector<bool>, std::vector<std::string>, std::vector<DataType>,
                             std::vector<std::vector<int64_t>>, TensorShape, Tensor, std::vector<TensorShape>,
                             std::vector<Tensor>>;

  template <typename T>
  // NOLINTNEXTLINE(performance-unnecessary-value-param): not every T can move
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

  // A braced list of integers is a list of ints, and one of doubles is a list of floats.
  template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T>>>
  Attribute(std::string key, std::initializer_list<T> list)
      : Attribute(std::move(key),
                  std::vector<std::conditional_t<std::is_integral_v<T>, int64_t, float>>(list.begin(), list.end())) {}

  // These are not inline, as a variant of so many kinds is slow to compile.
  Attribute(const Attribute& other);
  Attribute(Attribute&& other) noexcept;
  Attribute& operator=(const Attribute& other);
  Attribute& operator=(Attribute&& other) noexcept;
  ~Attribute();

  std::string name;
  Value value;
};

// Between a value and CANN's handle to one. A new handle shares nothing with `value` but the data of tensors.
AICPU_API const Attribute::Value& ValueOf(const AttrValue& attr);
AICPU_API std::shared_ptr<AttrValue> MakeAttrValue(const Attribute::Value& value);

// All of a context's attributes, sorted by name.
AICPU_API std::vector<Attribute> AttributesOf(const CpuKernelContext& ctx);

}  // namespace aicpu
