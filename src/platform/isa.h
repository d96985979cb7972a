// Which instruction set the vector code runs on.
#pragma once

namespace aicpu::lib_impl {

// The baseline is what the compiler targets anyway. On aarch64 that is NEON.
enum class Isa { kBaseline, kAvx2, kAvx512 };

// The best that this CPU has and AICPU_MAX_ISA allows.
Isa ActiveIsa();

// Whether that has byte shuffles, as all but the baseline of x86-64 do.
bool HasFullSimd();

// As the vector code itself reports it: "baseline", "avx2", "avx512" or "neon".
const char* ActiveIsaName();

}  // namespace aicpu::lib_impl
