#include "platform/cpu_traits.h"

#include "platform/setting.h"

namespace aicpu::lib_impl {
namespace {

enum class Family { kSkylakeServer, kOtherIntel, kOther };

Family FindFamily() {
#if defined(__x86_64__)
  __builtin_cpu_init();  // static constructors may run ops
  if (__builtin_cpu_is("skylake-avx512") || __builtin_cpu_is("cascadelake") || __builtin_cpu_is("cooperlake")) {
    return Family::kSkylakeServer;
  }
  if (__builtin_cpu_is("intel")) return Family::kOtherIntel;
#endif
  return Family::kOther;
}

Setting<Family, FindFamily> family;

}  // namespace

// A Skylake server core has few streaming stores in flight, and is a third faster if it fetches the lines that it
// writes. The reads that this adds should start to cost when there is more than a thread for each memory channel.
bool StreamingPays(int threads) {
  constexpr int kSkylakeMemoryChannels = 6;
  return threads > kSkylakeMemoryChannels || family.Get() != Family::kSkylakeServer;
}

bool StoreMissesQueueUp() { return family.Get() != Family::kOther; }
bool LastCacheIsSlow() { return family.Get() == Family::kSkylakeServer; }

}  // namespace aicpu::lib_impl
