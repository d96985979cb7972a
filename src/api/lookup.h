// Finds what serves an op name: what a user registered, or else a built-in op.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "aicpu/kernel.h"
#include "aicpu/lib_impl/op_schema.h"
#include "core/call.h"

namespace aicpu::lib_impl {

// builtin_ops.cc defines these two. The registry refers to them, so a static link keeps every op.
const BuiltinOp* FindBuiltinOp(std::string_view name);
std::vector<std::string> BuiltinOpNames();

struct ShapeRule {
  std::optional<uint32_t> output_count;  // empty if the op's schema says
  std::function<uint32_t(CpuKernelContext&)> infer;
};

// It grows after each has been added.
inline std::atomic<uint64_t> user_kernel_count{0};

// Null if users registered none.
const KERNEL_CREATOR_FUN* FindUserKernel(std::string_view op);
const ShapeRule* FindUserShapeRule(std::string_view op);
const OpSchema* FindUserSchema(std::string_view op);

}  // namespace aicpu::lib_impl
