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
template <typename Y>
bool MergeInto(const Copies& copies, int64_t count, Y y) {
  const auto [a, b, c] = copies;
  int32_t signs = 0;
  for (int64_t i = 0; i < count; ++i) {
    const int32_t position = a[i] & b[i] & c[i];
    signs |= position;
    y[i] = position;
  }
  return signs >= 0;
}

template <typename T>
bool Merge(const Copies& copies, int64_t count, Vector<T> y) {
  return y.step == 1 ? MergeInto(copies, count, y.data) : MergeInto(copies, count, y);
}

}  // namespace
}  // namespace aicpu::lib_impl::invert_permutation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::invert_permutation {

template <typename T>
bool Merge(const Copies& copies, int64_t count, Vector<T> y) {
  return AICPU_ACTIVE(Merge<T>)(copies, count, y);
}

template <typename T>
bool InvertByCopies(const Job<T>& job) {
  const Plan& plan = job.plan;
  const int copies_in_y = plan.y_is_a_copy ? 1 : 0;
  // A thread that comes too late for any work leaves its copy null.
  int32_t* copies[kMaxCopies] = {};
  const bool in_range = plan.team.AllShards(job.n, kGrain, [&](Shard shard) {
    int32_t*& copy = copies[shard.slot];
    if (copy == nullptr) {
      copy = shard.slot < copies_in_y ? reinterpret_cast<int32_t*>(job.y.data)
                                      : job.scratch.template At<int32_t>(plan.copies, shard.slot - copies_in_y);
      std::memset(copy, -1, job.n * sizeof(int32_t));
    }
    return PlaceEach(job, shard, Vector<int32_t>{copy, 1});
  });
  int32_t* any = nullptr;
  for (int32_t* copy : copies) any = copy != nullptr ? copy : any;
  std::replace(copies, copies + kMaxCopies, static_cast<int32_t*>(nullptr), any);
  return in_range && plan.team.AllShards(job.n, kGrain, [&](Shard shard) {
    const int64_t at = shard.begin;
    return Merge<T>({copies[0] + at, copies[1] + at, copies[2] + at}, shard.size(), {&job.y[at], job.y.step});
  });
}

template bool Merge(const Copies&, int64_t, Vector<int32_t>);
template bool Merge(const Copies&, int64_t, Vector<int64_t>);
template bool InvertByCopies(const Job<int32_t>&);
template bool InvertByCopies(const Job<int64_t>&);

}  // namespace aicpu::lib_impl::invert_permutation
#endif
