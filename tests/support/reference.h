// The operators, written as plainly as their contract reads. They share no code with the library.
#pragma once

#include "support/value.h"

namespace aicpu::test {

// The outputs, or nothing if the call is not valid.
std::optional<std::vector<Value>> Reference(const Case& call);

int InputCountOf(const std::string& op);

// The dtypes that a reduction of ScatterElements takes.
std::vector<DataType> TypesFor(const std::string& reduction);

}  // namespace aicpu::test
