#include "ops/invert_permutation/place.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/invert_permutation/copies.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::invert_permutation::HWY_NAMESPACE {
namespace {

// Writes the first `count` cells of y from the copies. False if all of them have a hole in one cell. A hole has every
// bit set, so a cell that one copy holds survives the AND. The compiler vectorizes this.
template <typename Y>
bool MergeInto(const Copies::Sources& copies, int64_t count, Y y) {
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
bool Merge(const Copies::Sources& copies, int64_t count, Vector<T> y) {
  return y.step == 1 ? MergeInto(copies, count, y.data) : MergeInto(copies, count, y);
}

}  // namespace
}  // namespace aicpu::lib_impl::invert_permutation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::invert_permutation {
namespace {

// A dense int32 y serves as the first thread's copy.
int CopiesInY(const Problem& p) { return p.y.dtype == DT_INT32 && p.y.dense() ? 1 : 0; }

}  // namespace

std::optional<Copies> Copies::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  if (p.size() > INT32_MAX) return std::nullopt;
  const int64_t copy_bytes = p.size() * int64_t{sizeof(int32_t)};
  const double placing = p.size() * (machine.costs.step + AccessTime(p, machine, sizeof(int32_t)));
  Copies plan;
  plan.team = TeamFor(placing / 2, machine, budget).Limit(kMaxCopies);  // it is woken twice
  const int threads = plan.team.count();
  plan.copies = plan.scratch.Add(copy_bytes, threads - CopiesInY(p));
  const double passes = PassesTime(p, machine, 2, /*in_vectors=*/1) +
                        machine.PassTime(3.0 * threads * copy_bytes, 2 * p.x.bytes + threads * copy_bytes);
  // Lines that another core still holds cost the merge about as much as lines in memory.
  const double passing = std::min(copy_bytes, machine.caches.own) * (threads - 1) * machine.costs.memory_byte;
  plan.time = TimeOf(placing + passes + passing, plan.team, machine);
  return plan;
}

bool Copies::Run(const Problem& p, const Workspace& workspace) const {
  // A thread that comes too late for any work leaves its copy null.
  int32_t* made[kMaxCopies] = {};
  return VisitVectors(p, [&](auto x, auto y) {
    const bool in_range = team.AllShards(p.size(), kGrain, [&](Shard shard) {
      int32_t*& copy = made[shard.slot];
      if (copy == nullptr) {
        const int in_scratch = shard.slot - CopiesInY(p);
        copy = in_scratch < 0 ? p.y.as<int32_t>() : workspace.scratch.At<int32_t>(copies, in_scratch);
        std::memset(copy, kHole, p.size() * sizeof(int32_t));
      }
      return PlaceEach(p, workspace.machine, shard, x, Vector<int32_t>{copy, 1});
    });
    int32_t* any = nullptr;
    for (int32_t* copy : made) any = copy != nullptr ? copy : any;
    std::replace(made, made + kMaxCopies, static_cast<int32_t*>(nullptr), any);
    return in_range && team.AllShards(p.size(), kGrain, [&](Shard shard) {
      const int64_t at = shard.begin;
      const auto merge = AICPU_ACTIVE(Merge<std::remove_reference_t<decltype(y[0])>>);
      return merge({made[0] + at, made[1] + at, made[2] + at}, shard.size(), {&y[at], y.step});
    });
  });
}

}  // namespace aicpu::lib_impl::invert_permutation
#endif
