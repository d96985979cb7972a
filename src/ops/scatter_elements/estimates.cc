#include "ops/scatter_elements/estimates.h"

#include "ops/indexed/loops/row_sums.h"
#include "simd/prefetch.h"
#include "simd/transpose.h"

namespace aicpu::lib_impl::scatter {

Estimates::Estimates(const Problem& problem, const Machine& machine) : p_(problem), machine_(machine) {
  for (size_t tensor = 0; tensor < kTensors; ++tensor) {
    if ((tensor == kSourceIndices && !p_.gather) || (tensor == kWeights && !p_.weighted)) continue;
    int64_t count = 1;
    uint64_t least_step =
        tensor == kUpdates && p_.gather ? std::max<uint64_t>(Magnitude(p_.gather->row_step), 1) : kCacheLine;
    const auto add = [&](int64_t size, const Steps& step) {
      if (size == 1 || step[tensor] == 0) return;
      count *= size;
      least_step = std::min(least_step, Magnitude(step[tensor]));
    };
    for (int level = 0; level < p_.planes.depth(); ++level) add(p_.planes[level].size, p_.planes[level].step);
    add(tensor == kData || tensor == kY ? p_.length : p_.rows.size, p_.rows.step);
    if (tensor == kUpdates && p_.gather) count *= std::min(p_.gather->range.length, p_.rows.size);
    add(p_.columns.size, p_.columns.step);
    counts_[tensor] = count;
    bytes_[tensor] =
        count * std::min<int64_t>(std::min<uint64_t>(least_step, kCacheLine) *
                                      (tensor == kIndices || tensor == kSourceIndices ? p_.index_width : p_.width),
                                  kCacheLine);
    if (tensor != kData || !p_.in_place) traffic_ += bytes_[tensor];
  }
  short_run_ = 8 * step_ + 3 * machine.AccessTime(traffic_);
  const double each_byte = machine.PassTime(1, traffic_);
  for (size_t tensor = 0; tensor < kTensors; ++tensor) in_order_[tensor] = each_byte * bytes_[tensor];
}

double Estimates::Pass(Tensor tensor, int64_t columns) const {
  const double in_order = in_order_[tensor];
  const uint64_t step = Magnitude(p_.columns.step[tensor]);
  if (columns == p_.columns.size || step == 0 || step > Magnitude(p_.rows.step[tensor])) return in_order;
  // Each row of a strip is a short run, which starts with a wait.
  return in_order + short_run_ * counts_[tensor] / columns;
}

double Estimates::Reading(int64_t columns) const {
  const double indices = Pass(kIndices, columns) * (p_.include_self ? 1 : 1.5);
  if (!p_.gather) return indices + Pass(kUpdates, columns);
  const double rows = static_cast<double>(p_.update_count()) / columns;
  // A piece of a row shares its ends' cache lines with other pieces.
  const int64_t row_bytes = columns * p_.width + (columns < p_.columns.size ? 2 * kCacheLine : 0);
  return indices + Pass(kSourceIndices, columns) + Pass(kWeights, columns) +
         rows * (step_ + FindingRow(row_bytes, bytes_[kUpdates] + bytes_[kY]));
}

double Estimates::Copying(int64_t columns, bool streams) const {
  if (p_.in_place) return 0;
  const bool in_runs = Magnitude(p_.columns.size > 1 ? p_.columns.step[kY] : p_.rows.step[kY]) <= 1;
  // An ordinary store reads the line that it replaces.
  const double writing = streams ? machine_.costs.streamed_byte * bytes_[kY] : 1.8 * Pass(kY, columns);
  return Pass(kData, columns) + writing + (in_runs ? 0 : step_ * p_.cell_count() / 2);
}

double Estimates::Updating(int64_t columns, int64_t within, CellLayout layout) const {
  const double set_up = 1200 * step_;  // of a walker and its tables
  const double updates = passes_ * p_.update_count();
  if (!p_.by_rows()) return set_up + updates * UpdatingCell(columns, within, layout);
  const int64_t row_bytes = columns * p_.accumulator.cell_bytes;
  const double finding = (p_.nearby ? 0 : FindingRow(row_bytes, within)) +
                         machine_.PassTime(row_bytes, p_.nearby ? std::min(within, 16 * row_bytes) : within) / 2;
  return set_up + updates / columns * (step_ + CombiningRow(columns, layout) + finding - SavedUndecoded(columns));
}

double Estimates::ReducerSteps() const {
  if (p_.reduction == Reduction::kMin || p_.reduction == Reduction::kMax) return kHalfTypes.Has(p_.dtype) ? 4 : 2;
  if (p_.reduction == Reduction::kMul && (p_.dtype == DT_COMPLEX64 || p_.dtype == DT_COMPLEX128)) return 3.5;
  return 1.3;
}

double Estimates::UpdatingCell(int64_t columns, int64_t within, CellLayout layout) const {
  const bool down_columns = p_.columns.size == 1 && (layout == CellLayout::kPacked || p_.rows.step[kY] == 1);
  const Steps& steps = p_.columns.size == 1 ? p_.rows.step : p_.columns.step;
  double time = step_ * (ReducerSteps() + (down_columns && p_.rows.size > kLongestBlock / 4 ? 0.2 : 1));
  if (steps[kIndices] != 1 || !kIndexTypes.Has(p_.index_type)) time += step_;
  if (p_.accumulator.halves || (!down_columns && Magnitude(steps[kUpdates]) > 1)) time += step_ / 2;
  // A block ends with the row of a narrow strip.
  if (columns < p_.columns.size) time += 40 * step_ / columns;
  if (p_.nearby) return time;
  // If y has few rows, neighbouring columns often pick the same one, and so the same cache line.
  const double per_line = std::min(columns, kCacheLine / p_.accumulator.cell_bytes);
  return time + 1.5 * machine_.AccessTime(within) * p_.length / (p_.length + per_line - 1);
}

double Estimates::ColdCells(int64_t within, bool prefetched) const {
  const double lines = static_cast<double>(bytes_[kY]) / kCacheLine;
  const int64_t row_bytes = p_.by_rows() ? p_.columns.size * p_.width : p_.width;
  const double lines_each = CeilDiv(row_bytes, kCacheLine);
  const double touches = lines_each * p_.update_count() / (p_.by_rows() ? p_.columns.size : 1);
  const double touched = lines * touches / (lines + touches);
  // Each line is read, and those that are touched are written back.
  if (prefetched || (p_.nearby && touches > lines)) return machine_.PassTime((lines + touched) * kCacheLine, traffic_);
  return 2 * touched / lines_each *
         (FindingRow(row_bytes, traffic_) - FindingRow(row_bytes, std::min(within, traffic_)));
}

double Estimates::CombiningRow(int64_t columns, CellLayout layout) const {
  const int64_t update_step = p_.columns.step[kUpdates];
  const bool dense_cells = layout == CellLayout::kPacked || p_.columns.step[kY] == 1;
  const bool transposes = p_.rows.step[kUpdates] == 1 && p_.width <= kWidestTransposed;
  const int64_t bytes = columns * p_.accumulator.cell_bytes;
  // A row takes a pass of its own for each bit of the columns that are left over after its whole cache lines.
  const int pieces = (bytes >= kCacheLine ? 1 : 0) + __builtin_popcountll(bytes % kCacheLine);
  const double in_vectors = step_ * (2.5 * pieces + bytes / 40.0) * (p_.weighted ? 2 : 1);
  if (dense_cells && (update_step == 0 || update_step == 1)) return in_vectors;
  if (dense_cells && transposes && p_.rows.size * p_.width >= kSquareBytes)
    return in_vectors + step_ * columns * p_.width / 6;
  return step_ * (4 + 1.2 * ReducerSteps() * columns);
}

double Estimates::SavedUndecoded(int64_t columns) const {
  const bool sums =
      p_.reduction == Reduction::kAdd && columns * p_.width >= kSummedVector && SumLoopFor(p_.dtype) != nullptr;
  const bool dense = p_.columns.step[kY] == 1 && p_.columns.step[kUpdates] == 1 && p_.rows.step[kIndices] == 1;
  const bool blocks_are_runs = p_.planes.size() == 1 || p_.rows.size > kLongestBlock / 2;
  return !p_.gather && dense && blocks_are_runs && p_.index_type == DT_INT64 && sums ? 2 * step_ : 0;
}

double Estimates::FindingRow(int64_t row_bytes, int64_t within) const {
  // It takes the hardware some lines to notice that they are read in order.
  const int64_t awaited = std::min<int64_t>(CeilDiv(row_bytes, kCacheLine), 8);
  return awaited * machine_.AccessTime(within) +
         machine_.PassTime(std::max<int64_t>(row_bytes - awaited * kCacheLine, 0), within);
}

double Estimates::WideCell() const {
  if (!p_.accumulator.counts) return p_.accumulator.wide ? step_ / 2 : 0;
  if (kIntegerTypes.Has(p_.dtype)) return 8 * step_;
  return step_ * (p_.by_rows() ? 2 : 3);
}

}  // namespace aicpu::lib_impl::scatter
