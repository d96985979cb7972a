#include "simd/isa_name.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/isa_name.cc"
#define AICPU_GAINS_FROM_AVX512
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::HWY_NAMESPACE {
namespace {

const char* Name() {
  return HWY_TARGET == HWY_AVX3 ? "avx512" : HWY_TARGET == HWY_AVX2 ? "avx2" : AICPU_FULL_SIMD ? "neon" : "baseline";
}

}  // namespace
}  // namespace aicpu::lib_impl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const char* aicpu::lib_impl::ActiveIsaName() { return AICPU_ACTIVE(Name)(); }
#endif
