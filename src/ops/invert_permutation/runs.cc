#include <atomic>

#include "ops/invert_permutation/place.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/invert_permutation/runs.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::invert_permutation::HWY_NAMESPACE {
namespace {

// The compiler vectorizes the loops over a batch. They count in unsigned words, which may wrap.
constexpr int64_t kBatch = 64;
template <typename V>
using WordOf = std::make_unsigned_t<std::decay_t<decltype(*V::data)>>;

template <typename V>
HWY_INLINE void PrefetchBatch(V values, int64_t first) {
  const int64_t apart = kCacheLine / sizeof(values[0]) / (values.step == 1 ? 1 : 2);
  for (int64_t i = 0; i < kBatch; i += apart) PrefetchValues(values, first + i);
}

// For how many of its first `most` values x counts from `first`.
template <typename X>
int64_t LengthOfRun(X x, int64_t most, WordOf<X> first, WordOf<X> direction) {
  using Word = WordOf<X>;
  Word ramp[kBatch];
  for (int64_t i = 0; i < kBatch; ++i) ramp[i] = static_cast<Word>(i) * direction;
  int64_t length = 0;
  for (; length + kBatch <= most; length += kBatch, first += kBatch * direction) {
    PrefetchBatch(x, length);
    Word differences = 0;
    for (int64_t i = 0; i < kBatch; ++i) differences |= (static_cast<Word>(x[length + i]) - ramp[i]) ^ first;
    if (differences != 0) break;
  }
  for (; length < most && static_cast<Word>(x[length]) == first; first += direction) ++length;
  return length;
}

template <typename Y>
void WriteRun(Y y, int64_t length, WordOf<Y> first, WordOf<Y> direction) {
  using Word = WordOf<Y>;
  Word ramp[kBatch];
  for (int64_t i = 0; i < kBatch; ++i) ramp[i] = static_cast<Word>(i) * direction;
  int64_t done = 0;
  for (; done + kBatch <= length; done += kBatch, first += kBatch * direction) {
    PrefetchBatch(y, done);
    for (int64_t i = 0; i < kBatch; ++i) y[done + i] = first + ramp[i];
  }
  for (int64_t i = 0; done + i < length; ++i) y[done + i] = first + ramp[i];
}

}  // namespace
}  // namespace aicpu::lib_impl::invert_permutation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::invert_permutation {
namespace {

using Stretch = Runs::Stretch;

// Where the run that begins at x[at] lands. It stops before x[end]. A value outside [0, n) gives a stretch outside y.
template <typename X>
Stretch StretchFrom(X x, int64_t at, int64_t end, int64_t n) {
  const int64_t value = x[at];
  if (value < 0 || value >= n) return {-1, 0, at, 1};
  const int64_t direction = at + 1 < end && x[at + 1] == value - 1 ? -1 : 1;
  // The first value counts in any case, or a change of x could stall the caller.
  const int64_t length = at + 1 == end ? 1
                                       : 1 + AICPU_ACTIVE(LengthOfRun<X>)({&x[at + 1], x.step}, end - at - 1,
                                                                          value + direction, direction);
  return direction > 0 ? Stretch{value, value + length, at, 1}
                       : Stretch{value - length + 1, value + 1, at + length - 1, -1};
}

// Sorts the stretches, and tells whether they cover [0, n) once.
bool SortAndCheck(Stretch* begin, Stretch* end, int64_t n) {
  std::sort(begin, end, [](const Stretch& a, const Stretch& b) { return a.begin < b.begin; });
  int64_t covered = 0;
  for (; begin != end && begin->begin == covered; ++begin) covered = begin->end;
  return begin == end && covered == n;
}

template <typename Y>
void WriteShard(const Stretch* begin, const Stretch* end, Shard shard, Y y) {
  const Stretch* next = std::partition_point(begin, end, [&](const Stretch& s) { return s.end <= shard.begin; });
  for (int64_t cell = shard.begin; cell < shard.end; cell = next++->end) {
    const int64_t first = next->first + (cell - next->begin) * next->direction;
    AICPU_ACTIVE(WriteRun<Y>)({&y[cell], y.step}, std::min(next->end, shard.end) - cell, first, next->direction);
  }
}

}  // namespace

std::optional<Runs> Runs::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  if (!p.in_runs) return std::nullopt;
  const double steps = 0.2 + (p.x.dense() ? 0 : 0.5) + (p.y.dense() ? 0 : 0.5);
  const double work = p.size() * steps * machine.costs.step + PassesTime(p, machine, 2);
  const Team team = TeamFor(work / 2, machine, budget);  // it is woken twice
  Runs plan{{2 * TimeOf(work / 2, team, machine), team}};
  plan.capacity = p.size() / kLeastMeanLength + CeilDiv(p.size(), kGrain);  // the end of a shard cuts a run too
  plan.stretches = plan.scratch.Add(plan.capacity * int64_t{sizeof(Stretch)});
  return plan;
}

bool Runs::Run(const Problem& p, const Workspace& workspace) const {
  auto* const list = workspace.scratch.At<Stretch>(stretches);
  const auto invert = [&](auto x, auto y) {
    std::atomic<int64_t> count{0};
    const bool listed = team.AllShards(p.size(), kGrain, [&](Shard shard) {
      // Stretches join the list some at a time, or the threads would fight over its end.
      Stretch found[32];
      while (shard.begin < shard.end) {
        int64_t size = 0;
        for (; size < static_cast<int64_t>(std::size(found)) && shard.begin < shard.end; ++size) {
          found[size] = StretchFrom(x, shard.begin, shard.end, p.size());
          shard.begin += found[size].end - found[size].begin;
        }
        const int64_t place = count.fetch_add(size, std::memory_order_relaxed);
        if (place + size > capacity) return false;
        std::copy_n(found, size, list + place);
      }
      return true;
    });
    if (!listed) return Direct{{time, team}}.Run(p, workspace);
    Stretch* const end = list + count;
    if (!SortAndCheck(list, end, p.size())) return false;
    team.For(p.size(), kGrain, [&](Shard shard) { WriteShard(list, end, shard, y); });
    return true;
  };
  return VisitVectors(p, [&](auto x, auto y) { return WithKnownSteps(x, y, invert); });
}

}  // namespace aicpu::lib_impl::invert_permutation
#endif
