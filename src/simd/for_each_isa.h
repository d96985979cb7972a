// Compiles the including file once for each instruction set, in a namespace HWY_NAMESPACE of its own. Define
// HWY_TARGET_INCLUDE as that file's path first, and AICPU_GAINS_FROM_AVX512 if the file is faster with AVX-512;
// otherwise such a CPU runs its AVX2 code. This header is read on every pass, so it has no include guard.
//
// Only Highway's headers are used. Its run-time dispatch needs its library, and has process-wide state that belongs to
// the host.

#ifndef HWY_IS_DEBUG_BUILD

#define HWY_IS_DEBUG_BUILD 0  // its assertions are in its library
#if !defined(__x86_64__)
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLE_ATTR  // the one target needs no attributes, and in GCC 11 they clash with -mcpu
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#elif defined(AICPU_GAINS_FROM_AVX512)
#define HWY_DISABLED_TARGETS ((HWY_AVX3 - 1) | HWY_SSE4 | HWY_SSSE3)  // lower bits are newer targets
#else
#define HWY_DISABLED_TARGETS ((HWY_AVX2 - 1) | HWY_SSE4 | HWY_SSSE3)
#endif

#include "platform/isa.h"

#endif

#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

// Whether this pass has byte shuffles and float16 conversions.
#undef AICPU_FULL_SIMD
#define AICPU_FULL_SIMD (HWY_TARGET <= HWY_AVX2 || (HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_SCALAR))

#ifndef AICPU_ACTIVE

// The copy of a function to call on any instruction set but the baseline.
#if (HWY_TARGETS & HWY_AVX2) == 0
#define AICPU_ACTIVE_FULL(function) HWY_STATIC_DISPATCH(function)
#elif (HWY_TARGETS & HWY_AVX3) == 0
#define AICPU_ACTIVE_FULL(function) N_AVX2::function
#else
#define AICPU_ACTIVE_FULL(function) (ActiveIsa() == Isa::kAvx512 ? N_AVX3::function : N_AVX2::function)
#endif

// The copy of a function to call.
#define AICPU_ACTIVE(function) \
  (ActiveIsa() == Isa::kBaseline ? HWY_STATIC_DISPATCH(function) : AICPU_ACTIVE_FULL(function))

#endif
