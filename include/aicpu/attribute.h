#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "aicpu/types.h"

namespace aicpu {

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

}  // namespace aicpu
