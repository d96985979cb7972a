#include "ops/indexed/owners.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexed/owners.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::scatter::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr uint32_t kHashFactor = 0x9E3779B1U;

#if HWY_TARGET != HWY_SCALAR
constexpr hn::CappedTag<uint64_t, 4> kD;
constexpr int kLanes = hn::MaxLanes(kD);

// For each mask, the shuffle of 32-bit lanes that moves its 64-bit lanes to the front. Highway's Compress is slow.
constexpr auto kShuffles = [] {
  std::array<std::array<int32_t, 2 * kLanes>, 1 << kLanes> shuffles = {};
  for (int mask = 0; mask < 1 << kLanes; ++mask) {
    for (int half = 0, kept = 0; half < 2 * kLanes; ++half) {
      if ((mask >> half / 2 & 1) != 0) shuffles[mask][kept++] = half;
    }
  }
  return shuffles;
}();
#endif

// Every owner sees every row, so this is the work that more threads do not share.
int64_t KeepRows(Owner owner, Owner::Kept cells, Owner::Kept others, int64_t count, Upcoming later_indices) {
  int64_t kept = 0;
  int64_t k = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::Repartition<uint32_t, decltype(kD)> halves;
  const auto times = [=](auto v, uint32_t factor)
                         HWY_ATTR { return hn::MulEven(hn::BitCast(halves, v), hn::Set(halves, factor)); };
  const auto load = [](const Owner::Kept& table, int64_t at) HWY_ATTR {
    return hn::Add(hn::Set(kD, table.moved), hn::LoadU(kD, reinterpret_cast<const uint64_t*>(table.all + at)));
  };
  for (; k + kLanes <= count; k += kLanes) {
    later_indices.Prefetch(k);
    const auto target = load(cells, k);
    const auto hash = times(hn::ShiftRightSame(target, owner.group_shift), kHashFactor);
    uint8_t own[8];
    hn::StoreMaskBits(kD, hn::Eq(hn::ShiftRight<32>(times(hash, owner.owners)), hn::Set(kD, owner.number)), own);
    const auto shuffle = hn::SetTableIndices(halves, kShuffles[own[0]].data());
    const auto keep = [&](auto offsets, int64_t* to) HWY_ATTR {
      const auto packed = hn::TableLookupLanes(hn::BitCast(halves, offsets), shuffle);
      hn::StoreU(hn::BitCast(kD, packed), kD, reinterpret_cast<uint64_t*>(to));
    };
    keep(target, cells.own + kept);
    keep(load(others, k), others.own + kept);
    kept += hwy::PopCount(own[0]);
  }
#endif
  for (; k < count; ++k) {
    later_indices.Prefetch(k);
    const int64_t target = cells.own[kept] = cells.moved + cells.all[k];
    others.own[kept] = others.moved + others.all[k];
    const uint64_t hash = static_cast<uint32_t>(target >> owner.group_shift) * kHashFactor;
    kept += hash * owner.owners >> 32 == owner.number ? 1 : 0;
  }
  return kept;
}

}  // namespace
}  // namespace aicpu::lib_impl::scatter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::scatter {

Owner::Owner(const Problem& p, int64_t own_number, int64_t owner_count) : number(own_number), owners(owner_count) {
  constexpr int64_t kGroupBytes = 16 * kKiB;
  constexpr int64_t kGroupsPerOwner = 64;  // with fewer, they would be shared unevenly
  const uint64_t span = Magnitude(p.rows.step[kY]) * p.length;
  group_shift = CeilLog2(std::clamp<uint64_t>(span / (2 * kGroupsPerOwner * owners), 1, kGroupBytes / p.width));
}

int64_t Owner::KeepRows(const Kept& cells, const Kept& others, int64_t count, Upcoming later_indices) const {
  return AICPU_ACTIVE(KeepRows)(*this, cells, others, count, later_indices);
}

}  // namespace aicpu::lib_impl::scatter
#endif
