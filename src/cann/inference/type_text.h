// Reads the text that a proto gives as a port's type. It is not compiled, as real protos have many that are not C++.
#pragma once

#include "aicpu/schema.h"

namespace aicpu::lib_impl {

struct DeclaredType {
  std::string symbol;                 // empty if the text is a list
  std::vector<DataType> dtypes;       // those allowed; DT_UNDEFINED stands for any that the library does not know
  std::vector<std::string> promotes;  // the symbols of which it is the common type, if it is that
};

// `text` is a port's declared_type.
DeclaredType ParseType(const OperatorSchema& schema, const std::string& text);

}  // namespace aicpu::lib_impl
