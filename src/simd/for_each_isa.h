// Compiles the including file once for each instruction set, in a namespace HWY_NAMESPACE of its own. Define
// HWY_TARGET_INCLUDE as that file's path first. This header is read on every pass, so it has no include guard.
//
// Only Highway's headers are used. Its run-time dispatch needs its library, and has process-wide state that belongs to
// the host.

#ifndef AICPU_ACTIVE

#define HWY_IS_DEBUG_BUILD 0  // its assertions are in its library
#if defined(__x86_64__)
#define HWY_DISABLED_TARGETS ((HWY_AVX2 - 1) | HWY_SSE4 | HWY_SSSE3)  // lower bits are newer targets
#define AICPU_ACTIVE(function) (ActiveIsa() == Isa::kAvx2 ? N_AVX2::function : HWY_STATIC_DISPATCH(function))
#else
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define AICPU_ACTIVE(function) HWY_STATIC_DISPATCH(function)
#endif

#include "simd/isa.h"

#endif

#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#undef AICPU_HAS_BYTE_SHUFFLES
#define AICPU_HAS_BYTE_SHUFFLES (HWY_TARGET == HWY_AVX2 || (HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_SCALAR))
