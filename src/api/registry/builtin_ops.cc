// The one table of built-in ops.
#include "api/registry/lookup.h"

namespace aicpu::lib_impl {

// Each row is the op's folder and namespace. Its kernel.cc defines `kOp`.
#define AICPU_BUILTIN_OPS(ROW) \
  ROW(gather_scatter)          \
  ROW(invert_permutation)      \
  ROW(lin_space)               \
  ROW(repeat_interleave)       \
  ROW(scatter_elements)        \
  ROW(sparse_reshape)

#define AICPU_DECLARE(op)     \
  namespace op {              \
  extern const BuiltinOp kOp; \
  }
AICPU_BUILTIN_OPS(AICPU_DECLARE)

#define AICPU_ADDRESS(op) &op::kOp,
constexpr const BuiltinOp* kBuiltinOps[] = {AICPU_BUILTIN_OPS(AICPU_ADDRESS)};

const BuiltinOp* FindBuiltinOp(std::string_view name) {
  for (const BuiltinOp* op : kBuiltinOps) {
    if (op->schema.name == name) return op;
  }
  return nullptr;
}

std::vector<std::string> BuiltinOpNames() {
  std::vector<std::string> names;
  for (const BuiltinOp* op : kBuiltinOps) names.emplace_back(op->schema.name);
  return names;
}

}  // namespace aicpu::lib_impl
