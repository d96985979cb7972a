#pragma once

#include <memory>

#include "aicpu/attr_value.h"

namespace aicpu::lib_impl {

// It shares nothing with the original but the data of tensors.
std::shared_ptr<AttrValue> CopyOf(const AttrValue& attr);

}  // namespace aicpu::lib_impl
