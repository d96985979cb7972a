#include <algorithm>

#include "ops/planning.h"
#include "ops/scatter_elements/cells.h"
#include "ops/scatter_elements/strategies.h"
#include "simd/half.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/scatter_elements/rows.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::scatter_elements::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Index>
bool IsConstant(const Index* values, int64_t count) {
  const hn::CappedTag<Index, kLeastRowColumns> d;
  const int64_t lanes = hn::Lanes(d);
  const auto first = hn::Set(d, values[0]);
  auto differences = hn::Xor(first, hn::LoadU(d, values + count - lanes));
  HWY_UNROLL(4)
  for (int64_t i = 0; i + lanes < count; i += lanes) {
    PrefetchLine(AddressOf(values + i) + kReadAhead);
    differences = hn::Or(differences, hn::Xor(first, hn::LoadU(d, values + i)));
  }
  return hn::AllTrue(d, hn::Eq(differences, hn::Zero(d)));
}

// Finds the row of y, counted over all planes, for each of `count` rows of indices. False if one is not constant.
bool FindTargets(const Problem& p, int64_t first, int64_t count, int64_t* targets) {
  return (IndicesOf(p.indices) + first * p.columns).Visit([&](const auto* values) HWY_ATTR {
    int64_t plane_start = first / p.rows * p.length;
    for (int64_t i = 0, row = first % p.rows; i < count; ++i, values += p.columns) {
      if (!IsConstant(values, p.columns)) return false;
      if (values[0] < -p.length || values[0] >= p.length) p.RefuseBadIndex();
      targets[i] = plane_start + WrapIndex(values[0], p.length);
      if (++row == p.rows) {
        row = 0;
        plane_start += p.length;
      }
    }
    return true;
  });
}

// The compiler vectorizes this for each instruction set, from the reducers that every other strategy uses.
template <typename Reducer>
void Combine(void* HWY_RESTRICT cell_bytes, const void* HWY_RESTRICT update_bytes, int64_t count) {
  auto* cells = static_cast<typename Reducer::Cell*>(cell_bytes);
  const auto* updates = static_cast<const typename Reducer::Cell*>(update_bytes);
  for (int64_t i = 0; i < count; ++i) cells[i] = Reducer::Apply(cells[i], updates[i]);
}

auto CombineLoopFor(DataType dtype, Reduction reduction) {
  return VisitReducer(dtype, reduction, [](auto reducer) { return &Combine<decltype(reducer)>; });
}

}  // namespace
}  // namespace aicpu::lib_impl::scatter_elements::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::scatter_elements {

namespace {

constexpr int64_t kBatchRows = 64 * kKiB;  // their targets take half a MiB
constexpr int64_t kBlockRows = 1024;
constexpr int64_t kColumnsPerThread = 6;

bool FindAllTargets(const Problem& p, const Team& team, int64_t first, int64_t count, int64_t* targets) {
  return team.AllShards(count, 1, [&](Shard shard) {
    return AICPU_ACTIVE(FindTargets)(p, first + shard.begin, shard.size(), targets + shard.begin);
  });
}

// Rows are dealt to owners by a hash, so that sorted or clustered indices are shared evenly too. Neighbours stay
// together, so that owners seldom share a cache line.
int64_t OwnerOf(int64_t target, int group_shift, int64_t owners) {
  const uint32_t hash = static_cast<uint32_t>(target >> group_shift) * 0x9E3779B1U;
  return static_cast<int64_t>(hash * static_cast<uint64_t>(owners) >> 32);
}

// One thread's share of y: some columns of the rows that hash to `owner`.
struct Share {
  int64_t owner;
  int64_t owners;
  int64_t first_column;
  int64_t columns;
};

void CombineShare(const Problem& p, const AllCells& cells, int64_t first, int64_t count, const int64_t* targets,
                  Share share) {
  constexpr int64_t kWideColumns = 512;
  constexpr int64_t kRowsToGroup = 64;  // for each owner; with fewer, groups would be shared unevenly
  const auto combine = AICPU_ACTIVE(CombineLoopFor)(p.data.dtype, p.reduction);
  const int64_t row_bytes = p.columns * p.updates.width;
  const int64_t fetched_columns = std::min(share.columns, kKiB / p.cell_bytes());  // the hardware follows from there
  const int64_t rows_in_a_kib = CeilDiv(kKiB, row_bytes);
  const int64_t rows_ahead = CeilDiv(kReadAhead, fetched_columns * p.cell_bytes());
  const int group_shift = p.length < kRowsToGroup * share.owners ? 0 : CeilLog2(rows_in_a_kib);
  const char* updates = p.updates.as<char>() + first * row_bytes + share.first_column * p.updates.width;
  const auto first_cell = [&](int64_t row) { return targets[row] * p.columns + share.first_column; };

  for (int64_t block = 0; block < count; block += kBlockRows) {
    int64_t own[kBlockRows];
    int64_t kept = 0;
    for (int64_t row = block; row < std::min(count, block + kBlockRows); ++row) {
      own[kept] = row;
      kept += OwnerOf(targets[row], group_shift, share.owners) == share.owner ? 1 : 0;
    }
    for (int64_t i = 0; i < kept; ++i) {
      const int64_t later = own[std::min(i + rows_ahead, kept - 1)];
      Prefetch(AddressOf(updates) + later * row_bytes, fetched_columns * p.updates.width);
      Prefetch(AddressOf(cells.At(first_cell(later))), fetched_columns * p.cell_bytes());
      const char* row = updates + own[i] * row_bytes;
      if (!p.widened) {
        combine(cells.At(first_cell(own[i])), row, share.columns);
        continue;
      }
      for (int64_t column = 0; column < share.columns; column += kWideColumns) {
        float wide[kWideColumns];
        const int64_t columns = std::min(kWideColumns, share.columns - column);
        WidenHalves(p.updates.dtype, row + column * p.updates.width, columns, wide);
        combine(cells.At(first_cell(own[i]) + column), wide, columns);
      }
    }
  }
}

}  // namespace

bool ScatterRows(const Problem& p, const Team& team) {
  const int64_t rows = p.planes * p.rows;
  const Slots scratch(std::min(rows, kBatchRows) * sizeof(int64_t));
  auto* targets = scratch.Slot<int64_t>();
  const auto for_each_batch = [&](const auto& use_targets) {
    for (int64_t first = 0; first < rows; first += kBatchRows) {
      const int64_t count = std::min(kBatchRows, rows - first);
      if (!FindAllTargets(p, team, first, count, targets)) return false;
      use_targets(first, count);
    }
    return true;
  };
  // In place, there is no starting over once a batch has been applied.
  if (p.in_place() && rows > kBatchRows && !for_each_batch([](int64_t, int64_t) {})) return false;

  // Every thread reads all the targets, which must stay cheap beside its share of the rows.
  const Team combiners = team.Limit(p.columns / kColumnsPerThread);
  const AllCells cells(p, combiners);
  // Long rows are cut into strips first, which shares the work evenly even if all of it goes to one row.
  const int64_t strips = std::clamp<int64_t>(p.columns * p.cell_bytes() / kLongRowBytes, 1, combiners.count());
  const int64_t owners = combiners.count() / strips;
  const bool constant = for_each_batch([&](int64_t first, int64_t count) {
    combiners.ForEach(strips * owners, [&](int64_t unit, int /*slot*/) {
      const int64_t begin = p.columns * (unit / owners) / strips;
      const int64_t end = p.columns * (unit / owners + 1) / strips;
      CombineShare(p, cells, first, count, targets, {unit % owners, owners, begin, end - begin});
    });
  });
  if (constant) cells.Finish();
  return constant;
}

}  // namespace aicpu::lib_impl::scatter_elements
#endif
