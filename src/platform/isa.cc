#include "platform/isa.h"

#include <strings.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "platform/setting.h"

namespace aicpu::lib_impl {
namespace {

Isa BestIsa() {
#if defined(__x86_64__)
  __builtin_cpu_init();  // static constructors may run ops
  // Highway's AVX2 target also uses these other extensions.
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  const bool f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_F16C) != 0;
  if (f16c && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma")) {
    // VBMI2 is not used. It marks the CPUs that keep their clock speed in 512-bit code, which the host's code shares.
    const bool avx512 = __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vl") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return avx512 ? Isa::kAvx512 : Isa::kAvx2;
  }
#elif defined(__aarch64__)
  return Isa::kNeon;
#endif
  return Isa::kBaseline;
}

std::atomic<const char*> ignored_cap{nullptr};

Isa ChooseIsa() {
  const Isa best = BestIsa();
  const char* cap = std::getenv("AICPU_MAX_ISA");
  if (cap == nullptr || *cap == '\0') return best;
  if (strcasecmp(cap, "baseline") == 0) return best == Isa::kNeon ? best : Isa::kBaseline;
  if (strcasecmp(cap, "avx2") == 0) return std::min(best, Isa::kAvx2);
  if (strcasecmp(cap, "avx512") != 0 && strcasecmp(cap, "neon") != 0) ignored_cap = cap;
  return best;
}

Setting<Isa, ChooseIsa> active_isa;

}  // namespace

Isa ActiveIsa() { return active_isa.Get(); }

const char* TakeIgnoredIsaCap() { return ignored_cap != nullptr ? ignored_cap.exchange(nullptr) : nullptr; }

}  // namespace aicpu::lib_impl
