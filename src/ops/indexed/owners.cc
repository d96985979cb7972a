#include "ops/indexed/owners.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexed/owners.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::scatter::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr uint32_t kHashFactor = 0x9E3779B1U;

// Sets a bit for each of up to 64 rows that is this owner's. Every owner sees every row, so this is the work that more
// threads do not share.
HWY_INLINE uint64_t OwnBits(Owner owner, int64_t first_target, const int64_t* targets, int64_t count) {
  uint64_t bits = 0;
  int64_t k = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<uint64_t> d;
  const hn::Repartition<uint32_t, decltype(d)> halves;
  const auto times = [=](auto v, uint32_t factor)
                         HWY_ATTR { return hn::MulEven(hn::BitCast(halves, v), hn::Set(halves, factor)); };
  for (const int64_t lanes = hn::Lanes(d); k + lanes <= count; k += lanes) {
    const auto target = hn::Add(hn::Set(d, first_target), hn::LoadU(d, reinterpret_cast<const uint64_t*>(targets + k)));
    const auto hash = times(hn::ShiftRightSame(target, owner.group_shift), kHashFactor);
    uint8_t own[8];
    hn::StoreMaskBits(d, hn::Eq(hn::ShiftRight<32>(times(hash, owner.owners)), hn::Set(d, owner.number)), own);
    bits |= uint64_t{own[0]} << k;
  }
#endif
  for (; k < count; ++k) {
    const uint64_t hash = static_cast<uint32_t>((first_target + targets[k]) >> owner.group_shift) * kHashFactor;
    bits |= uint64_t{hash * owner.owners >> 32 == owner.number} << k;
  }
  return bits;
}

int64_t FindRows(Owner owner, int64_t first_cell, const int64_t* cells, int64_t count, uint16_t* positions) {
  constexpr int64_t kBits = 64;
  int64_t found = 0;
  for (int64_t first = 0; first < count; first += kBits) {
    for (uint64_t bits = OwnBits(owner, first_cell, cells + first, std::min(kBits, count - first)); bits != 0;
         bits &= bits - 1) {
      positions[found++] = static_cast<uint16_t>(first + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits));
    }
  }
  return found;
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

int64_t Owner::FindRows(int64_t first_cell, const int64_t* cells, int64_t count, uint16_t* positions) const {
  return AICPU_ACTIVE(FindRows)(*this, first_cell, cells, count, positions);
}

}  // namespace aicpu::lib_impl::scatter
#endif
