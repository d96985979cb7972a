// Matches the attributes that a caller gave with those that an op declares.
#pragma once

#include <string_view>

#include "aicpu/attribute.h"
#include "aicpu/lib_impl/op_schema.h"
#include "core/schema.h"

namespace aicpu::lib_impl {

// Refuses a value of another kind than the declared one, unless it `converts` to that. A string is borrowed.
Option ReadOption(const AttrSpec& spec, const Attribute::Value& value, bool converts);

// The same number in another kind: ints, bools and dtypes are all integers. Empty if it has no meaning there.
Attribute::Value ConvertNumber(const Attribute::Value& value, AttrKind kind);

// Whether `name` could be a slip for the spec's.
bool LooksLike(std::string_view name, const AttrSpec& spec);

[[noreturn]] void RefuseUnknown(std::string_view name, Span<AttrSpec> known);
[[noreturn]] void RefuseAsMistakeFor(std::string_view name, std::string_view meant);

// For an attribute that the op does not declare, when `absent` was not given. Frameworks attach attributes of their
// own, so it is refused only if it looks like a mistake for `absent` that would change the result.
void RefuseIfMistaken(std::string_view name, const Attribute::Value& value, const AttrSpec& absent);

}  // namespace aicpu::lib_impl
