// Finds what serves an op name: what a user registered, or else a built-in op.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "aicpu/kernel.h"
#include "aicpu/schema.h"
#include "core/call.h"

namespace aicpu::lib_impl {

// builtin_ops.cc defines these two. The registry refers to them, so a static link keeps every op.
const BuiltinOp* FindBuiltinOp(std::string_view name);
std::vector<std::string> BuiltinOpNames();

struct ShapeRule {
  std::optional<uint32_t> output_count;  // empty if the op's schema says
  std::function<uint32_t(CpuKernelContext&)> infer;
};

// Goes up once a user's kernel has been registered, so that a context can tell that its op may have been replaced.
inline std::atomic<uint64_t> user_kernel_count{0};

// Null if users registered none.
const KERNEL_CREATOR_FUN* FindUserKernel(std::string_view op);
const ShapeRule* FindUserShapeRule(std::string_view op);
const ShapeRule* FindLargestShapeRule(std::string_view op);
const OperatorSchema* FindUserSchema(std::string_view op);

// For an op that lacks what a call needs. The call fails with `lack` if the op has a kernel, and else as an unknown op.
[[noreturn]] void FailToFind(std::string_view op, const char* lack);

// For when users registered nothing that serves the call.
inline const BuiltinOp& RequireBuiltinOp(std::string_view op) {
  if (const BuiltinOp* builtin = FindBuiltinOp(op)) return *builtin;
  FailToFind(op, "no shape rule; give it one with RegisterShapeRule or IMPL_OP_INFERSHAPE");
}

// These call what a user registered, and return its status.
uint32_t RunUserKernel(const KERNEL_CREATOR_FUN& creator, CpuKernelContext& ctx);
uint32_t ApplyShapeRule(const ShapeRule& rule, CpuKernelContext& ctx);

}  // namespace aicpu::lib_impl
