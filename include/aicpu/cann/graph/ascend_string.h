#pragma once

#include "aicpu/cann/lib_impl/standard_headers.h"

namespace ge {

class AscendString {
 public:
  AscendString() = default;
  AscendString(const char* text) : text_(text != nullptr ? text : "") {}

  const char* GetString() const { return text_.c_str(); }

 private:
  std::string text_;
};

}  // namespace ge
