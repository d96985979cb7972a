// Checks where a call's tensors lie in memory. No function here takes an empty tensor.
#pragma once

#include "core/operand.h"

namespace aicpu::lib_impl {

// Whether two tensors have the same elements at the same addresses.
bool IsSameView(const Operand& a, const Operand& b);

// RequireUsable's slow path, which finds the fault and names it.
void CheckBuffer(const Operand& tensor);

// Refuses data that is null or unaligned, or elements that lie outside the stated size or the address space.
inline void RequireUsable(const Operand& tensor) {
  const auto address = reinterpret_cast<uintptr_t>(tensor.data);
  const bool too_small = tensor.stated_bytes - 1 < static_cast<uint64_t>(tensor.bytes) - 1;  // 0 wraps, and passes
  if (address == 0 || too_small || (address & (tensor.alignment - 1)) != 0 || !tensor.dense()) CheckBuffer(tensor);
}

// Refuses an output in which two elements may share an address. Any slice, step, reversal or transpose of a dense
// tensor passes.
void RequireDistinctElements(const Operand& output);

// A quick test before MayOverlap: false only for two dense tensors that share no byte.
inline bool MayMeet(const Operand& a, const Operand& b) {
  const uintptr_t last_of_b = reinterpret_cast<uintptr_t>(b.data) + b.bytes - 1;
  return last_of_b - reinterpret_cast<uintptr_t>(a.data) < static_cast<uintptr_t>(a.bytes) + b.bytes - 1 ||
         (a.strides.rank() | b.strides.rank()) != 0;
}

// Whether two tensors share a byte, or that is too hard to tell. Views that only interleave share none.
bool MayOverlap(const Operand& a, const Operand& b);
// Refuses an output that may overlap `other`.
void RequireApart(const Operand& output, const Operand& other, bool may_be_same);

}  // namespace aicpu::lib_impl
