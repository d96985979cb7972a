// What a kernel asks about its node before it computes. A check that returns a status also reports the cause.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "aicpu/export.h"
#include "aicpu/kernel.h"

namespace aicpu {

// Wants at least `inputs` inputs and exactly `outputs` outputs, each with data or a zero dim. Dtypes, shapes and sizes
// are the kernel's to check.
AICPU_API uint32_t NormalCheck(CpuKernelContext& ctx, uint32_t inputs, uint32_t outputs);
// Wants these attributes too.
AICPU_API uint32_t NormalCheck(CpuKernelContext& ctx, uint32_t inputs, uint32_t outputs,
                               const std::vector<std::string>& attrs);
// Wants exactly two inputs, of one dtype, and one output. It does not look at their data.
AICPU_API uint32_t NormalMathCheck(CpuKernelContext& ctx);

// True if the data is null and a dim is zero.
AICPU_API bool IsEmptyTensor(Tensor* tensor);

inline bool IsScalar(const std::vector<int64_t>& dims) { return dims.empty(); }
inline bool IsVector(const std::vector<int64_t>& dims) { return dims.size() == 1; }
inline bool IsMatrix(const std::vector<int64_t>& dims) { return dims.size() == 2; }
inline bool IsSquareMatrix(const std::vector<int64_t>& dims) { return IsMatrix(dims) && dims[0] == dims[1]; }
inline bool IsVectorOrHigher(const std::vector<int64_t>& dims) { return !dims.empty(); }

// Drops the sub-format and the C0 code.
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
inline int32_t GetSubFormat(int32_t format) { return format >> 8 & 0xffff; }
inline bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }

}  // namespace aicpu
