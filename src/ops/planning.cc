#include "ops/planning.h"

#include "simd/isa_name.h"

namespace aicpu::lib_impl {

void WritePlan(const char* strategy, const Team& team) {
  WriteLog(LogLevel::kDebug, Text({CallScope::Current()->name(), ": strategy=", strategy, " threads=", team.count(),
                                   " isa=", ActiveIsaName()}));
}

bool LandsNearby(Indices indices, int64_t count, int64_t stride, int64_t cell_bytes) {
  constexpr int64_t kSamples = 16;
  // Far enough that a transposition does not look local, and a multiple of no usual stride.
  constexpr int64_t kGap = 37;
  if (count <= kGap + kSamples) return true;
  constexpr int64_t kNearBytes = 16 * kKiB;  // within the first-level cache
  const uint64_t reach = kNearBytes / cell_bytes + 2 * kGap;
  int64_t near = 0;
  for (int64_t sample = 0; sample < kSamples; ++sample) {
    const int64_t at = (count - kGap) / kSamples * sample;
    const uint64_t distance = static_cast<uint64_t>(indices[(at + kGap) * stride]) - indices[at * stride];
    near += distance + reach <= 2 * reach ? 1 : 0;
  }
  return near >= kSamples * 3 / 4;
}

}  // namespace aicpu::lib_impl
