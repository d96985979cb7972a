// Samples the values of x, to tell how they spread over y. A wrong answer costs time, but changes no result.
#include <numeric>
#include <utility>

#include "ops/invert_permutation/place.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

// If x permutes the axes of a tensor, returns after how many values it lands beside x[0]. Returns 0 if it does not, or
// if the order of x is as good as any.
template <typename T>
int64_t PeriodOf(Vector<const T> x, int64_t n) {
  constexpr int64_t kLeastPeriod = 8;
  constexpr int64_t kLeastAxis = 4;
  constexpr int64_t kManyAxes = 8;
  const auto distance = [x](int64_t to) { return static_cast<uint64_t>(x[to]) - x[0]; };
  // For how many steps of this length the values move by equal amounts: the size of an axis. Found by bisection.
  const auto even_steps = [&](int64_t step) {
    int64_t uneven = CeilDiv(n, step);
    for (int64_t even = 1, probe = 2; uneven - even > 1; probe = even + (uneven - even) / 2) {
      (distance(probe * step) == distance(step) * probe ? even : uneven) = probe;
    }
    return uneven;
  };
  for (int64_t period = 1, axes = 0; period < n; period *= even_steps(period), ++axes) {
    if (distance(period) + 1 > 2) continue;
    // A short axis fills too little of each cache line. That is still a gain in a matrix, or among many short axes.
    const bool fills_lines = axes == 1 || axes >= kManyAxes || even_steps(period) >= kLeastAxis;
    return period >= kLeastPeriod && fills_lines ? period : 0;
  }
  return 0;
}

// Whether most values, in a few stretches, land in a cache line that none just before them did, and far from the last.
template <typename T>
bool LandsFar(Vector<const T> x, int64_t n, const Caches& caches) {
  constexpr int64_t kStretch = 96;
  if (n < 64 * kStretch) return false;
  const int64_t stretches = std::clamp<int64_t>(n / (64 * kKiB), 1, 4);  // more would slow a small call
  const uint64_t reach = std::min<int64_t>(n / 8, 2 * caches.own / sizeof(T));
  uint8_t tags[256] = {};  // a hash table of the lines that were reached last
  int64_t far = 0;
  for (int64_t first = n / stretches / 2; first + kStretch <= n; first += n / stretches) {
    for (int64_t i = first; i < first + kStretch; ++i) {
      const uint64_t hash = static_cast<uint64_t>(x[i]) / (kCacheLine / sizeof(T)) * 0x9E3779B97F4A7C15 >> 48;
      const bool new_line = std::exchange(tags[hash / 256], static_cast<uint8_t>(hash)) != hash % 256;
      far += new_line & (static_cast<uint64_t>(x[i]) - x[i - 1] + reach > 2 * reach);
    }
  }
  return far > stretches * kStretch / 2;
}

// Whether x mostly counts up or down by 1 for so long that listing its runs pays.
template <typename T>
bool IsInRuns(Vector<const T> x, int64_t n) {
  constexpr int64_t kSamples = 8;
  constexpr int64_t kLength = Runs::kLeastMeanLength;
  int64_t runs = 0;
  for (int64_t sample = 0; sample < kSamples; ++sample) {
    const int64_t at = std::min(n / kSamples * sample, n - kLength - 1);
    const uint64_t direction = static_cast<uint64_t>(x[at + 1]) - x[at];
    runs += (direction == 1 || direction == UINT64_MAX) &&
            x[at] + direction * kLength == static_cast<uint64_t>(x[at + kLength]);
  }
  return runs >= kSamples * 3 / 4;
}

}  // namespace

Problem Sample(const Operand& x, const Operand& y, const Caches& caches) {
  constexpr int64_t kMaxCachedAnyway = 1024;
  const int64_t n = x.elements;
  if (n <= kMaxCachedAnyway) return {x, y};
  return VisitVectors({x, y}, [&](auto values, auto /*cells*/) -> Problem {
    if (IsInRuns(values, n)) return {x, y, Spread::kNear, /*period=*/0, /*in_runs=*/true};
    if (const int64_t period = PeriodOf(values, n); period > 0) {
      // Lines that lie a multiple of a power of two apart fall into few of a cache's sets.
      const uint64_t apart = (static_cast<uint64_t>(values[1]) - values[0]) * y.step() * y.width;
      const auto power =
          static_cast<int64_t>(std::gcd<uint64_t, uint64_t>(apart, caches.first_level / caches.first_level_ways));
      const bool crowded = power > 2 * kCacheLine && period > caches.first_level / power;
      return {x, y, crowded ? Spread::kCrowded : Spread::kTransposed, period};
    }
    if (LandsNearby(n, n, x.width, [=](int64_t i) { return values[i]; })) return {x, y, Spread::kNear};
    return {x, y, LandsFar(values, n, caches) ? Spread::kFar : Spread::kApart};
  });
}

}  // namespace aicpu::lib_impl::invert_permutation
