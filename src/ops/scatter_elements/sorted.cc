#include "ops/indexed/loops/half_sums.h"
#include "ops/scatter_elements/sort.h"
#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter {
namespace {

// Where each column has indices of its own, it is sorted as a plane of its own.
int64_t RowColumns(const Problem& p) { return p.by_rows() ? p.columns.size : 1; }

// Whether a row with few updates can be summed in registers, and needs no wide cells.
bool SumsHalvesInRegisters(const Problem& p) {
  return p.accumulator.halves && p.reduction == Reduction::kAdd && p.include_self && !p.weighted &&
         RowColumns(p) * p.width >= kCacheLine / 2 && p.columns.step[kY] == 1 && p.columns.step[kUpdates] == 1;
}

// Finishes rows of y a batch at a time. Wide cells are loaded into a buffer, get all their updates, and are stored.
class RowFinisher {
 public:
  struct Lists {
    // For each row of the batch: where it is in y and in the buffers, and how many updates it gets.
    BlockTable in_y;
    BlockTable in_buffer;
    std::array<double, kLongestBlock> counts;
    // For each of a block of the batch's updates: where its row of cells is, where its own row, and where its weights.
    BlockTable targets;
    BlockTable sources;
    BlockTable weights;
    RowCombiner::Buffers combiner;
  };

  RowFinisher(const Job& job, const Sorted& plan, const SortedRows& sorted, int slot)
      : job_(job),
        p_(job.p),
        plan_(plan),
        sorted_(sorted),
        lists_(*job.scratch.At<Lists>(plan.lists, slot)),
        elements_(job.scratch.At(plan.elements, slot)),
        wide_cells_(job.scratch.At(plan.wide_cells, slot)),
        combiner_(p_, job.machine, lists_.combiner) {}

  // Finishes each row whose first entry is in the shard. False if a source index is out of range.
  bool Finish(const Steps& corner, Shard shard) {
    const SortedRows sorted = sorted_;  // a copy, which no store can change
    int64_t first = shard.begin;
    while (first > 0 && first < shard.end && sorted.Target(first) == sorted.Target(first - 1)) ++first;
    for (int64_t end = first; first < shard.end; first = end) {
      end = SumLightRows(corner, first, shard.end);
      if (end < 0) return false;
      if (end > first) continue;
      int64_t rows = 0;
      for (; rows < plan_.batch_rows && end < shard.end; ++rows) {
        const int64_t begin = end++;
        const int64_t target = sorted.Target(begin);
        while (end < p_.rows.size && sorted.Target(end) == target) ++end;
        lists_.in_y[rows] = target * p_.rows.step[kY];
        lists_.counts[rows] = static_cast<double>(end - begin);
      }
      for (int64_t column = 0; column < RowColumns(p_); column += plan_.batch_columns) {
        const int64_t columns = std::min(plan_.batch_columns, RowColumns(p_) - column);
        if (!FinishBatch({corner.Moved(p_.columns.step, column), first, end, rows, column, columns})) return false;
      }
    }
    return true;
  }

 private:
  struct Batch {
    Steps corner;
    int64_t first_entry;
    int64_t end_entry;
    int64_t rows;
    int64_t first_column;
    int64_t columns;
  };

  // Finishes a list's worth of the rows that start in [first, limit), up to one that has many updates. Returns the
  // entry after them, or -1 if a source index is out of range.
  int64_t SumLightRows(const Steps& corner, int64_t first, int64_t limit) {
    if (sum_halves_ == nullptr) return first;
    // The loop reads all of a row's updates at once, and memory serves only so many streams.
    constexpr int64_t kMostUpdates = 12;
    const SortedRows sorted = sorted_;
    const int64_t entries = p_.rows.size;
    const Steps step = p_.rows.step;
    int64_t count = 0;
    while (first + count < limit && count + kMostUpdates <= kLongestBlock) {
      const int64_t begin = first + count;
      const int64_t target = sorted.Target(begin);
      if (begin + kMostUpdates < entries && sorted.Target(begin + kMostUpdates) == target) break;
      do {
        lists_.targets[count] = target * step[kY];
        lists_.sources[count] = sorted.Source(first + count) * step[kUpdates];
      } while (first + ++count < entries && sorted.Target(first + count) == target);
    }
    if (p_.gather && !FindGathered(first, count)) return -1;
    sum_halves_({job_.At(kY, corner), lists_.targets.data()}, {job_.At(kUpdates, corner), lists_.sources.data()}, count,
                p_.columns.size);
    return first + count;
  }

  bool FinishBatch(const Batch& batch) {
    const Accumulator& accumulator = p_.accumulator;
    const Targets y{job_.At(kY, batch.corner), lists_.in_y.data(), p_.columns.step[kY]};
    if (!accumulator.wide) return Reduce(batch, y);
    const int64_t* const in_buffer = lists_.in_buffer.data();
    for (int64_t row = 0; row < batch.rows; ++row) lists_.in_buffer[row] = row * batch.columns;

    // Long, dense rows are converted where they lie. Others are copied side by side, and converted as one run.
    const bool copies = y.step != 1 || batch.columns * p_.width < 4 * kCacheLine;
    const int64_t runs = copies ? 1 : batch.rows;
    const int64_t length = batch.rows * batch.columns / runs;
    const auto elements = [&](int64_t run) { return copies ? elements_ : y.origin + y.offsets[run] * p_.width; };
    const auto cells = [&](int64_t run) { return wide_cells_ + run * length * accumulator.cell_bytes; };
    if (copies && p_.include_self)
      copy_({elements_, in_buffer}, {y.origin, y.offsets, y.step}, batch.rows, batch.columns);
    const int64_t ahead = std::min(runs, CeilDiv(kReadAhead, length * p_.width));
    for (int64_t run = -ahead; run < runs && p_.include_self; ++run) {
      if (run + ahead < runs && !copies) Prefetch(AddressOf(elements(run + ahead)), length * p_.width);
      if (run >= 0) accumulator.load(p_.dtype, elements(run), length, cells(run));
    }
    if (!Reduce(batch, {wide_cells_, in_buffer})) return false;
    for (int64_t run = 0; run < runs; ++run) {
      const Counts counts{&lists_.counts[run], batch.columns, p_.include_self};
      accumulator.finish(p_.dtype, cells(run), counts, length, elements(run));
    }
    if (copies) copy_(y, {elements_, in_buffer}, batch.rows, batch.columns);
    return true;
  }

  // `cells` has the batch's rows.
  bool Reduce(const Batch& batch, const Targets& cells) {
    if (!p_.include_self) combiner_.Forget(cells, batch.rows, batch.columns);
    RowList list = {};
    list.cells = {cells.origin, lists_.targets.data(), cells.step};
    list.updates = {job_.At(kUpdates, batch.corner), lists_.sources.data(), p_.columns.step[kUpdates]};
    list.weights = {{nullptr, lists_.weights.data(), p_.weight_step}, p_.weight_run, batch.first_column};
    if (p_.weighted) list.weights.origin = job_.At(kWeights, batch.corner);
    list.columns = batch.columns;
    const SortedRows sorted = sorted_;
    int64_t target = -1;
    int64_t row = -1;
    for (int64_t first = batch.first_entry; first < batch.end_entry; first += kLongestBlock) {
      const int64_t count = list.count = std::min(kLongestBlock, batch.end_entry - first);
      for (int64_t k = 0, step = p_.rows.step[kUpdates]; k < count; ++k) {
        row += sorted.Target(first + k) != target ? 1 : 0;
        target = sorted.Target(first + k);
        lists_.targets[k] = cells.offsets[row];
        lists_.sources[k] = sorted.Source(first + k) * step;
      }
      if (p_.gather && !FindGathered(first, count)) return false;
      combiner_.Combine(list);
    }
    return true;
  }

  // Lists where some entries have their rows in the source, and their weights.
  bool FindGathered(int64_t first, int64_t count) const {
    const SortedRows sorted = sorted_;
    const Gather gather = *p_.gather;
    const View indices = job_.scatter[kSourceIndices];
    const Steps step = p_.rows.step;
    for (int64_t k = 0; k < count; ++k) {
      const int64_t edge = sorted.Source(first + k);
      const int64_t row = gather.range.RowOf(ReadIndex(indices.dtype, indices.data, edge * step[kSourceIndices]));
      if (!gather.range.HasRow(row)) return false;
      lists_.sources[k] = row * gather.row_step;
      lists_.weights[k] = edge * step[kWeights];
    }
    return true;
  }

  const Job& job_;
  const Problem& p_;
  const Sorted& plan_;
  const SortedRows& sorted_;
  Lists& lists_;
  char* const elements_;
  char* const wide_cells_;
  RowCombiner combiner_;
  const RowLoop copy_ = CopyingRowLoop(p_.width);
  const RowLoop sum_halves_ = SumsHalvesInRegisters(p_) ? HalfSumLoopFor(p_.dtype) : nullptr;
};

}  // namespace

std::optional<Sorted> Sorted::Propose(const Estimates& estimates, const Machine& machine, const Budget& budget) {
  const Problem& p = estimates.problem();
  if (!SortedRows::Fit(p)) return std::nullopt;
  const double step = machine.costs.step;
  const int64_t columns = RowColumns(p);
  const int64_t planes = p.planes.size() * (p.columns.size / columns);
  const int64_t row_bytes = columns * p.width;
  // These are for one plane.
  const double entries = p.rows.size;
  const double rows_of_y = p.length * entries / (p.length + entries / 2);
  const double sorting =
      estimates.Pass(kIndices, p.columns.size) / planes + 200 * step + entries * step * (4 + 5 * SortedRows::Passes(p));
  const double each_entry =
      (p.gather ? 8 : 3) * step +
      estimates.CombiningRow(columns, p.accumulator.wide ? CellLayout::kPacked : CellLayout::kAsInY) +
      estimates.FindingRow(row_bytes, estimates.traffic()) + 2 * machine.AccessTime(estimates.traffic());
  const double each_row =
      12 * step + estimates.FindingRow(row_bytes, estimates.traffic()) + columns * estimates.WideCell();
  const double finishing = 400 * step + entries * each_entry + std::min<double>(rows_of_y, p.length) * each_row;

  Sorted plan;
  plan.team = TeamFor(planes * (sorting + finishing), machine, budget);
  const Team sharers = TeamFor(finishing, machine, budget);
  const double apart = TimeOf(planes * (sorting + finishing), plan.team, machine, planes);
  const double shared = planes * (TimeOf(sorting, SortedRows::Sorters(sharers, p.rows.size), machine) +
                                  TimeOf(finishing, sharers, machine, std::min(p.rows.size, p.length)));
  plan.shares_planes = shared < apart;
  plan.team = plan.shares_planes ? sharers : plan.team.Limit(planes);
  plan.copiers = CopiersFor(estimates, machine, budget);
  plan.time = CopyingTime(estimates, machine, plan.copiers) + 1200 * step + std::min(apart, shared);

  const int threads = plan.team.count();
  plan.entries = plan.shares_planes ? plan.scratch.Add(SortedRows::Bytes(p.rows.size, plan.team))
                                    : plan.scratch.Add(SortedRows::Bytes(p.rows.size, Team()), threads);
  plan.lists = plan.scratch.Add(sizeof(RowFinisher::Lists), threads);
  plan.batch_columns = std::min(columns, kLongRunBytes / 2);
  const int64_t fitting = machine.caches.first_level / (plan.batch_columns * p.accumulator.cell_bytes);
  plan.batch_rows = std::clamp<int64_t>(fitting, 1, std::min(p.length, kLongestBlock));
  if (p.accumulator.wide) {
    plan.elements = plan.scratch.Add(plan.batch_rows * plan.batch_columns * p.width, threads);
    plan.wide_cells = plan.scratch.Add(plan.batch_rows * plan.batch_columns * p.accumulator.cell_bytes, threads);
  }
  return plan;
}

bool Sorted::Run(const Job& job) const {
  const int64_t rows = job.p.rows.size;
  LoopNest<kTensors> planes = job.p.planes;
  if (!job.p.by_rows()) planes.AddInnermost(job.p.columns);
  CopyData(job, copiers);
  const Team sharers = shares_planes ? team : Team();
  return (shares_planes ? Team() : team).AllShards(planes.size(), 1, [&](Shard shard) {
    for (int64_t number = shard.begin; number < shard.end; ++number) {
      const Steps corner = planes.At(number);
      SortedRows sorted(rows, job.scratch.At(entries, shard.slot));
      if (!sorted.Sort(job, corner, sharers)) return false;
      const auto finish = [&](Shard part) {
        return RowFinisher(job, *this, sorted, shard.slot + part.slot).Finish(corner, part);
      };
      if (!sharers.AllShards(rows, 1, finish)) return false;
    }
    return true;
  });
}

}  // namespace aicpu::lib_impl::scatter
