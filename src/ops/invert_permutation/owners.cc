#include "ops/invert_permutation/place.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/invert_permutation/owners.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::invert_permutation::HWY_NAMESPACE {
namespace {

#if AICPU_FULL_SIMD

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<uint32_t, 8> kD;
constexpr int kLanes = hn::MaxLanes(kD);

// For each mask, the lanes that it selects. Highway's own Compress is slow in 1.0.3.
struct LanesOfMasks {
  constexpr LanesOfMasks() {
    for (int mask = 0; mask < 1 << kLanes; ++mask) {
      for (int lane = 0, count = 0; lane < kLanes; ++lane) {
        if ((mask >> lane & 1) != 0) lanes[mask][count++] = lane;
      }
    }
  }

  alignas(kCacheLine) int32_t lanes[1 << kLanes][kLanes] = {};
};
constexpr LanesOfMasks kLanesOfMasks;

// Writes an entry for each value of a block that lands in the part, and up to a vector more. Returns how many.
int64_t Pick(const int32_t* block, Shard part, Owners::Entry* entries) {
  const auto first_cell = hn::Set(kD, static_cast<uint32_t>(part.begin));
  const auto last_offset = hn::Set(kD, static_cast<uint32_t>(part.size() - 1));
  auto positions = hn::Iota(kD, 0);
  int64_t count = 0;
#pragma GCC unroll 4
  for (int64_t i = 0; i < Owners::kBlock; i += kLanes) {
    const auto offsets = hn::Sub(hn::LoadU(kD, reinterpret_cast<const uint32_t*>(block + i)), first_cell);
    uint8_t mask[8] = {};
    hn::StoreMaskBits(kD, hn::Eq(offsets, hn::Min(offsets, last_offset)), mask);
    const auto all = hn::Or(hn::ShiftLeft<Owners::kPositionBits>(offsets), positions);
    hn::StoreU(hn::TableLookupLanes(all, hn::SetTableIndices(kD, kLanesOfMasks.lanes[mask[0]])), kD, entries + count);
    count += __builtin_popcount(mask[0]);
    positions = hn::Add(positions, hn::Set(kD, kLanes));
  }
  return count;
}

#endif

}  // namespace
}  // namespace aicpu::lib_impl::invert_permutation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::invert_permutation {
namespace {

// Places the values that land in one part of y. A value that is out of range lands in none, and so leaves a hole.
template <typename Y>
[[gnu::noinline]] void PlacePart(const int32_t* x, int64_t n, Shard part, Y y) {
  constexpr int64_t kBlock = Owners::kBlock;
  const auto pick = AICPU_ACTIVE_FULL(Pick);
  const Y cells{&y[part.begin], y.step};
  // A block is picked a turn before it is placed, as a load would stall on the stores that have just written it.
  alignas(kCacheLine) Owners::Entry entries[2][kBlock + kCacheLine / sizeof(Owners::Entry)];
  const int64_t blocks = n / kBlock;
  for (int64_t block = 0, count = 0, picked = 0; block <= blocks; ++block, count = picked) {
    if (block < blocks) picked = pick(x + block * kBlock, part, entries[block % 2]);
    const Vector<const Owners::Entry, Dense> previous{entries[(block + 1) % 2]};
    const auto place = [&](int64_t /*i*/, uint64_t entry) {
      cells[entry / kBlock] = static_cast<int32_t>((block - 1) * kBlock + entry % kBlock);
      return true;
    };
    AllValues(
        previous, 0, count, /*prefetch=*/[](int64_t /*i*/) {}, place);
  }
  for (int64_t i = blocks * kBlock; i < n; ++i) {
    const int64_t value = x[i];
    if (value >= part.begin && value < part.end) y[value] = static_cast<int32_t>(i);
  }
}

}  // namespace

std::optional<Owners> Owners::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int kMostOwners = 4;  // more would mostly read the values of others
  constexpr int64_t kMostCells = int64_t{1} << (32 - kPositionBits);
  const bool picks_quickly = machine.isa != Isa::kBaseline && p.x.dtype == DT_INT32 && p.x.dense();
  if (!picks_quickly || p.size() > kMostCells) return std::nullopt;
  const double placing =
      p.size() * (machine.costs.step + AccessTime(p, machine, p.y.width)) + PassesTime(p, machine, 3, /*in_vectors=*/2);
  const double picking = 0.5 * p.size() * machine.costs.step + PassesTime(p, machine, 1);
  const Team team = TeamFor(placing, machine, budget).Limit(kMostOwners);
  return Owners{{TimeOf(placing, team, machine) + picking, team}};
}

bool Owners::Run(const Problem& p, const Workspace& /*workspace*/) const {
  const int64_t part_cells = RoundUp(CeilDiv(p.size(), team.count()), kCacheLine);
  return team.AllShards(p.size(), part_cells, [&](Shard part) {
    MakeHoles(p, part);
    if (p.y.step() == 1) {
      PlacePart(p.x.as<int32_t>(), p.size(), part, Vector<int32_t, Dense>{p.y.as<int32_t>()});
    } else {
      PlacePart(p.x.as<int32_t>(), p.size(), part, Vector<int32_t>{p.y.as<int32_t>(), p.y.step()});
    }
    return HasNoHole(p, part);
  });
}

}  // namespace aicpu::lib_impl::invert_permutation
#endif
