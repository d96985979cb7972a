#pragma once

namespace aicpu::lib_impl {

// As the vector code that runs reports it: "baseline", "avx2", "avx512" or "neon".
const char* ActiveIsaName();

}  // namespace aicpu::lib_impl
