#pragma once

#include <memory>
#include <vector>

#include "aicpu/c_api.h"
#include "aicpu/lib_impl/binding.h"

namespace aicpu::lib_impl::c {

// The rarer kinds need an AttrValue, which is added to `kept`. It throws a Refusal.
BorrowedAttr Borrow(const AicpuAttr& attr, std::vector<std::shared_ptr<AttrValue>>& kept);

}  // namespace aicpu::lib_impl::c
