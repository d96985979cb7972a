#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "aicpu/cann/lib_impl/log_message.h"

namespace aicpu::lib_impl {

// printf that no mismatch can crash. An argument that does not suit its conversion is printed as its own type asks.
// A conversion that is unknown, or has no argument left, stays as it was written.
std::string SafePrintf(std::string_view format, std::initializer_list<LogArgument> arguments);

}  // namespace aicpu::lib_impl
