// Matches the attributes that a caller gave with those that an op declares.
#pragma once

#include <string_view>

#include "aicpu/schema.h"
#include "core/schema.h"

namespace aicpu::lib_impl {

using AttrKind = OperatorSchema::AttrKind;

// The kind of a value that holds a T.
template <typename T, size_t kIndex = 0>
constexpr AttrKind KindOfType() {
  if constexpr (std::is_same_v<T, std::variant_alternative_t<kIndex, Attribute::Value>>) {
    return static_cast<AttrKind>(kIndex);
  } else {
    return KindOfType<T, kIndex + 1>();
  }
}

// The value in another kind, or an empty one if anything would be lost. Unlike ConvertAttr, it turns 2.0 into 2, and a
// value into a list of one and back.
Attribute::Value ConvertExactly(const Attribute::Value& value, AttrKind kind);

[[noreturn]] void RefuseKind(std::string_view name, const Attribute::Value& value, AttrKind wanted);

// Refuses a value of another kind than the declared one, unless it `converts` to that. A string is borrowed.
Option ReadOption(const AttrSpec& spec, const Attribute::Value& value, bool converts);

// Whether `name` could be a slip for the spec's.
bool LooksLike(std::string_view name, const AttrSpec& spec);
// Whether the value is the spec's default, in any kind that says the same: 1 for true, or [0] for 0.
bool HoldsDefault(const Attribute::Value& value, const AttrSpec& spec);

[[noreturn]] void RefuseUnknown(std::string_view name, Span<AttrSpec> known);
[[noreturn]] void RefuseAsMistakeFor(std::string_view name, std::string_view meant);

}  // namespace aicpu::lib_impl
