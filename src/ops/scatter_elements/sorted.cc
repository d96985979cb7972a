#include <algorithm>

#include "ops/scatter_elements/loops.h"
#include "ops/scatter_elements/sort.h"
#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

// Finishes rows of y a batch at a time: they are loaded into a buffer, get all their updates, and are stored.
class RowFinisher {
 public:
  RowFinisher(const Job& job, int slot)
      : job_(job),
        p_(job.p),
        cells_(job.scratch.At(job.plan.cells, slot)),
        lists_(job.scratch.At<int64_t>(job.plan.buffers, slot)) {}

  // Each row whose first entry is in the shard.
  void Finish(const SortedRows& sorted, const Steps& corner, Shard shard) const {
    const int64_t columns = job_.plan.by_rows ? p_.columns.size : 1;
    int64_t first = shard.begin;
    while (first > 0 && first < shard.end && sorted.Target(first) == sorted.Target(first - 1)) ++first;
    for (int64_t end = first; first < shard.end; first = end) {
      int64_t rows = 0;
      for (; rows < job_.plan.batch_rows && end < shard.end; ++rows) {
        const int64_t begin = end;
        const int64_t target = sorted.Target(begin);
        while (++end < p_.rows.size && sorted.Target(end) == target) {
        }
        in_y_[rows] = target * p_.rows.step[kY];
        counts_[rows] = end - begin + (p_.include_self ? 1 : 0);
      }
      for (int64_t column = 0; column < columns; column += job_.plan.tile_columns) {
        FinishBatch(sorted, corner.Moved(p_.columns.step, column), {first, end, 0}, rows,
                    std::min(job_.plan.tile_columns, columns - column));
      }
    }
  }

 private:
  void FinishBatch(const SortedRows& sorted, const Steps& at, Shard entries, int64_t rows, int64_t columns) const {
    char* const y = job_.At(kY, at);
    const int64_t y_step = columns == 1 ? 1 : p_.columns.step[kY];
    for (int64_t row = 0; row < rows; ++row) in_buffer_[row] = row * columns;
    if (p_.include_self) {
      load_({cells_, in_buffer_, 1, y, in_y_, y_step, rows, columns});
    } else {
      Mover::Copying(p_.cell_bytes(), job_.machine)
          .Move(cells_, LoopsFor(p_.cell_type, p_.reduction).identity, {1, {}}, {rows * columns, {{1, 0}}});
    }
    int64_t target = -1;
    int64_t offset = -columns;
    for (int64_t first = entries.begin; first < entries.end; first += job_.plan.block) {
      const int64_t count = std::min(job_.plan.block, entries.end - first);
      const SortedRows local = sorted;  // which no store can change
      for (int64_t k = 0, step = p_.rows.step[kUpdates]; k < count; ++k) {
        offset += columns & -int64_t{local.Target(first + k) != target};
        target = local.Target(first + k);
        targets_[k] = offset;
        sources_[k] = local.Source(first + k) * step;
      }
      combine_({cells_, targets_, 1, job_.At(kUpdates, at), sources_, columns == 1 ? 1 : p_.columns.step[kUpdates],
                count, columns});
    }
    if (p_.counted()) DivideRows(p_.cell_type, cells_, rows, columns, counts_);
    store_({y, in_y_, y_step, cells_, in_buffer_, 1, rows, columns});
  }

  const Job& job_;
  const Problem& p_;
  char* const cells_;
  int64_t* const lists_;
  // For each row of the batch.
  int64_t* const in_y_ = lists_;
  int64_t* const in_buffer_ = lists_ + job_.plan.block;
  int64_t* const counts_ = lists_ + 2 * job_.plan.block;
  // For each of a block of its updates.
  int64_t* const targets_ = lists_ + 3 * job_.plan.block;
  int64_t* const sources_ = lists_ + 4 * job_.plan.block;
  const RowLoop combine_ = RowLoopFor(p_.dtype, p_.reduction);
  const RowLoop load_ = p_.widened() ? WideningRowLoop(p_.dtype) : RowLoopFor(p_.dtype, Reduction::kNone);
  const RowLoop store_ = p_.widened() ? NarrowingRowLoop(p_.dtype) : load_;
};

}  // namespace

bool ScatterSorted(const Job& job) {
  const Plan& plan = job.plan;
  const int64_t rows = job.p.rows.size;
  // Without constant rows, each column has indices of its own, and so is a plane here.
  LoopNest<kTensors> planes = job.p.planes;
  if (!plan.by_rows) planes.AddInnermost(job.p.columns);
  const Team sharers = plan.shared_planes ? plan.team : Team();
  return (plan.shared_planes ? Team() : plan.team).AllShards(planes.size(), 1, [&](Shard shard) {
    for (int64_t number = shard.begin; number < shard.end; ++number) {
      const Steps corner = planes.At(number);
      SortedRows sorted(rows, job.scratch.At(plan.entries, shard.slot));
      if (!sorted.Sort(job, corner, sharers)) return false;
      sharers.For(rows, 1,
                  [&](Shard entries) { RowFinisher(job, shard.slot + entries.slot).Finish(sorted, corner, entries); });
    }
    return true;
  });
}

}  // namespace aicpu::lib_impl::scatter_elements
