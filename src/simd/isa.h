// Which instruction set the vector code runs on.
#pragma once

namespace aicpu::lib_impl {

// The baseline is what the compiler targets anyway. On aarch64 that is NEON.
enum class Isa { kBaseline, kAvx2 };

// The best that this CPU has and AICPU_MAX_ISA allows.
Isa ActiveIsa();

// As the vector code itself reports it: "baseline", "avx2" or "neon".
const char* ActiveIsaName();

}  // namespace aicpu::lib_impl
