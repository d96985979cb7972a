#include "simd/isa.h"

#include <strings.h>

#include <cstdlib>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "aicpu/logging.h"
#include "runtime/setting.h"
#include "runtime/text.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/isa.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::HWY_NAMESPACE {
namespace {

const char* Name() { return HWY_TARGET == HWY_AVX2 ? "avx2" : AICPU_HAS_BYTE_SHUFFLES ? "neon" : "baseline"; }

}  // namespace
}  // namespace aicpu::lib_impl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl {

namespace {

// Highway's AVX2 target also uses these other extensions.
bool CpuHasAvx2() {
#if defined(__x86_64__)
  __builtin_cpu_init();  // static constructors may run ops
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  const bool f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_F16C) != 0;
  return f16c && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

Isa ChooseIsa() {
  const Isa best = CpuHasAvx2() ? Isa::kAvx2 : Isa::kBaseline;
  const char* cap = std::getenv("AICPU_MAX_ISA");
  if (cap == nullptr || *cap == '\0') return best;
  if (strcasecmp(cap, "baseline") == 0) return Isa::kBaseline;
  if (strcasecmp(cap, "avx2") != 0 && strcasecmp(cap, "neon") != 0) {
    WriteLog(LogLevel::kWarning, Text({"AICPU_MAX_ISA=", cap, " is ignored: it is not baseline, avx2 or neon"}));
  }
  return best;
}

Setting<Isa, ChooseIsa> active_isa;

}  // namespace

Isa ActiveIsa() { return active_isa.Get(); }
const char* ActiveIsaName() { return AICPU_ACTIVE(Name)(); }

}  // namespace aicpu::lib_impl
#endif
