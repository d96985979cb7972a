// Matches the attributes that a caller gave with those that an op declares.
#pragma once

#include <string_view>

#include "aicpu/attribute.h"
#include "core/schema.h"

namespace aicpu::lib_impl {

// Refuses a value of another kind than the declared one. A string is borrowed.
Option ReadOption(const AttrSpec& spec, const Attribute::Value& value);

// For an attribute that the op does not declare, when `absent` was not given. Frameworks attach attributes of their
// own, so it is refused only if it looks like a mistake for `absent` that would change the result.
void RefuseIfMistaken(std::string_view name, const Attribute::Value& value, const AttrSpec& absent);

}  // namespace aicpu::lib_impl
