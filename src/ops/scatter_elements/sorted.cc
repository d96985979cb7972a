#include <algorithm>
#include <numeric>
#include <utility>

#include "ops/scatter_elements/walker.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

// A sort's counters take no more room than its entries.
int MostDigitBits(int64_t rows) { return std::min(CeilLog2(rows), 11); }

// A plane's updates. Each entry has the row of y that an update goes to, above the row that it comes from.
class SortedPlane {
 public:
  SortedPlane(const Job& job, const Steps& corner, int slot)
      : job_(job), p_(job.p), corner_(corner), entries_(job.scratch.At<uint64_t>(job.plan.entries, slot)) {}

  // False if an index is out of range.
  bool Sort() {
    constexpr int64_t kLeastToCount = 64;
    Mover::Widening(p_.index_type)
        .Move(entries_, job_.At(kIndices, corner_), {1, {}}, {rows_, {{1, p_.rows.step[kIndices]}}});
    bool in_order = true;
    for (int64_t row = 0; row < rows_; ++row) {
      const auto target = static_cast<uint64_t>(WrapIndex(static_cast<int64_t>(entries_[row]), p_.length));
      if (target >= static_cast<uint64_t>(p_.length)) return false;
      entries_[row] = target << row_bits_ | row;
      in_order &= row == 0 || entries_[row - 1] < entries_[row];
    }
    if (in_order) return true;
    rows_ < kLeastToCount ? std::sort(entries_, entries_ + rows_) : SortByDigits();
    return true;
  }

  // Finishes each row of y whose first entry is in the shard.
  void Finish(Shard shard) const {
    const Pass reduce = Pass::Reduce(job_);
    int64_t first = shard.begin;
    while (first > 0 && first < shard.end && Target(first) == Target(first - 1)) ++first;
    for (int64_t end = first; first < shard.end; first = end) {
      while (end < rows_ && Target(end) == Target(first)) ++end;
      for (int64_t column = 0; column < columns_; column += job_.plan.tile_columns) {
        FinishPiece(reduce, {first, end, shard.slot}, column, std::min(job_.plan.tile_columns, columns_ - column));
      }
    }
  }

 private:
  int64_t Target(int64_t entry) const { return static_cast<int64_t>(entries_[entry] >> row_bits_); }
  int64_t Source(int64_t entry) const {
    return static_cast<int64_t>(entries_[entry] & ((uint64_t{1} << row_bits_) - 1));
  }

  // A stable radix sort of the targets, lowest digit first.
  void SortByDigits() {
    const int bits = CeilLog2(p_.length);
    const auto digit_bits = static_cast<int>(CeilDiv(bits, CeilDiv(bits, MostDigitBits(rows_))));
    const uint64_t digits = uint64_t{1} << digit_bits;
    uint64_t* spare = entries_ + rows_;
    uint64_t* const places = spare + rows_;
    for (int shift = row_bits_; shift < row_bits_ + bits; shift += digit_bits) {
      std::fill_n(places, digits, 0);
      for (int64_t i = 0; i < rows_; ++i) ++places[entries_[i] >> shift & (digits - 1)];
      std::exclusive_scan(places, places + digits, places, uint64_t{0});
      for (int64_t i = 0; i < rows_; ++i) spare[places[entries_[i] >> shift & (digits - 1)]++] = entries_[i];
      std::swap(entries_, spare);
    }
  }

  // Some columns of the row that these entries go to.
  void FinishPiece(const Pass& reduce, Shard entries, int64_t column, int64_t count) const {
    const Steps at = corner_.Moved(p_.columns.step, column);
    const auto load = [&](const Mover& mover, char* to, const void* from, int64_t step) {
      mover.Move(to, from, {1, {}}, {count, {{1, step}}});
      return to;
    };
    char* const y = job_.At(kY, at) + Target(entries.begin) * p_.rows.step[kY] * p_.width;
    char* const cells = job_.scratch.At(job_.plan.cells, entries.slot);
    char* const buffer = job_.scratch.At(job_.plan.buffers, entries.slot);
    const int64_t step = p_.columns.step[kUpdates];
    if (p_.include_self) {
      load(job_.load, cells, y, p_.columns.step[kY]);
    } else {
      load(Mover::Copying(p_.cell_bytes(), job_.machine), cells, reduce.loops.identity, 0);
    }
    for (int64_t entry = entries.begin; entry < entries.end; ++entry) {
      if (const int64_t later = entry + later_updates_.ahead; later < rows_ && column == 0) {
        later_updates_.Fetch(Source(later) * p_.rows.step[kUpdates]);
        if (Target(later) != Target(later - 1)) later_cells_.Fetch(Target(later) * p_.rows.step[kY]);
      }
      const char* updates = job_.At(kUpdates, at) + Source(entry) * p_.rows.step[kUpdates] * p_.width;
      CombineRow(reduce.combine_rows, cells,
                 p_.widened() || step != 1 ? load(job_.load, buffer, updates, step) : updates, count);
    }
    if (const int64_t divisor = entries.size() + (p_.include_self ? 1 : 0); p_.counted()) {
      DivideCells(p_.cell_type, cells, count, &divisor, 0);
    }
    job_.store.Move(y, cells, {1, {}}, {count, {{p_.columns.step[kY], 1}}});
  }

  const Job& job_;
  const Problem& p_;
  const Steps corner_;
  uint64_t* entries_;
  const int64_t rows_ = p_.rows.size;
  const int row_bits_ = CeilLog2(rows_);
  const int64_t columns_ = job_.plan.by_rows ? p_.columns.size : 1;
  const RowFetcher later_cells_{job_.At(kY, corner_), nullptr, p_.width, columns_};
  const RowFetcher later_updates_{job_.At(kUpdates, corner_), nullptr, p_.width, columns_};
};

}  // namespace

int64_t SortBytes(int64_t rows) { return rows * kSortBytesPerRow + (int64_t{sizeof(uint64_t)} << MostDigitBits(rows)); }

bool ScatterSorted(const Job& job) {
  const Plan& plan = job.plan;
  // Without constant rows, each column has indices of its own, and so is a plane here.
  LoopNest<kTensors> planes = job.p.planes;
  if (!plan.by_rows) planes.AddInnermost(job.p.columns);
  return (plan.shared_planes ? Team() : plan.team).AllShards(planes.size(), 1, [&](Shard shard) {
    for (int64_t number = shard.begin; number < shard.end; ++number) {
      SortedPlane plane(job, planes.At(number), shard.slot);
      if (!plane.Sort()) return false;
      if (plan.shared_planes) {
        plan.team.For(job.p.rows.size, 1, [&](Shard entries) { plane.Finish(entries); });
      } else {
        plane.Finish({0, job.p.rows.size, shard.slot});
      }
    }
    return true;
  });
}

}  // namespace aicpu::lib_impl::scatter_elements
