// Which instruction set the vector code runs on.
#pragma once

namespace aicpu::lib_impl {

// All but the baseline of x86-64 have byte shuffles and float16 conversions.
enum class Isa { kBaseline, kNeon, kAvx2, kAvx512 };

inline const char* NameOf(Isa isa) {
  constexpr const char* kNames[] = {"baseline", "neon", "avx2", "avx512"};
  return kNames[static_cast<int>(isa)];
}

// The best that this CPU has and AICPU_MAX_ISA allows.
Isa ActiveIsa();

// The value of AICPU_MAX_ISA if ActiveIsa() found that it names no instruction set, or else null. Only the first call
// gets it, so that its caller warns once.
const char* TakeIgnoredIsaCap();

}  // namespace aicpu::lib_impl
