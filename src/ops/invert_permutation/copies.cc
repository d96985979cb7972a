#include <algorithm>
#include <cstring>

#include "ops/invert_permutation/place.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/invert_permutation/copies.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::invert_permutation::HWY_NAMESPACE {
namespace {

// A hole has every bit set, so a cell that one copy holds survives the AND. The compiler vectorizes this.
template <typename T>
bool Merge(const int32_t* a, const int32_t* b, const int32_t* c, Shard shard, T* y) {
  int32_t signs = 0;
  for (int64_t i = shard.begin; i < shard.end; ++i) {
    const int32_t position = a[i] & b[i] & c[i];
    signs |= position;
    y[i] = position;
  }
  return signs >= 0;
}

}  // namespace
}  // namespace aicpu::lib_impl::invert_permutation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::invert_permutation {

template <typename T>
bool InvertByCopies(const Job<T>& job) {
  constexpr int kCopiesInY = sizeof(T) == sizeof(int32_t) ? 1 : 0;
  const Team& team = job.plan.team;
  const int64_t n = job.n;
  T* const y = job.y;
  // A thread that comes too late for any work leaves its copy null.
  int32_t* copies[kMaxCopies] = {};
  const bool in_range = team.AllShards(n, kGrain, [&](Shard shard) {
    int32_t*& copy = copies[shard.slot];
    if (copy == nullptr) {
      copy = shard.slot < kCopiesInY ? reinterpret_cast<int32_t*>(y)
                                     : job.scratch.template At<int32_t>(job.plan.copies, shard.slot - kCopiesInY);
      std::memset(copy, -1, n * sizeof(int32_t));
    }
    return PlaceEach(job, shard, job.plan.fetch ? copy : nullptr,
                     [cells = copy](uint64_t target, int64_t i) { Store(cells + target, i); });
  });
  int32_t* any = nullptr;
  for (int32_t* copy : copies) any = copy != nullptr ? copy : any;
  std::replace(copies, copies + kMaxCopies, static_cast<int32_t*>(nullptr), any);
  return in_range && team.AllShards(n, kGrain, [&](Shard shard) {
    return AICPU_ACTIVE(Merge<T>)(copies[0], copies[1], copies[2], shard, y);
  });
}

template bool InvertByCopies(const Job<int32_t>&);
template bool InvertByCopies(const Job<int64_t>&);

}  // namespace aicpu::lib_impl::invert_permutation
#endif
