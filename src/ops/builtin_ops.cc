// The one table of built-in ops.
#include "runtime/lookup.h"

namespace aicpu::lib_impl {

const BuiltinOp* FindBuiltinOp(std::string_view) { return nullptr; }
std::vector<std::string> BuiltinOpNames() { return {}; }

}  // namespace aicpu::lib_impl
