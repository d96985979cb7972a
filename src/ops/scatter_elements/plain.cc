// The definition of a scatter. Every other strategy must give its bits.
#include <cstring>

#include "ops/copy_view.h"
#include "ops/scatter_elements/strategies.h"
#include "simd/half.h"

namespace aicpu::lib_impl::scatter {
namespace {

constexpr int64_t kMostBytesPerWideCell = 32;

// Calls visit(at) for each index in row-major order, and is false at a bad one. The tensors begin with the
// indices. From kFirstIndexed on, the index picks their position along the axis. `at` has an offset in each.
template <size_t N, size_t kFirstIndexed, typename Visit>
[[gnu::always_inline]] inline bool ForEachIndex(const Scatter& scatter, const std::array<const View*, N>& tensors,
                                                const Visit& visit) {
  const Operand& indices = scatter[kIndices];
  const int64_t last = indices.rank() - 1;
  Offsets<N> strides[kMaxRank];
#pragma GCC unroll 4
  for (size_t i = 0; i < N; ++i) {
    const View& tensor = *tensors[i];
    int64_t dim = last;
    int64_t dense_stride = 1;
    do {
      strides[dim][i] = tensor.dense() ? dense_stride : tensor.strides[dim];
      dense_stride *= tensor.dims[dim];
    } while (--dim >= 0);
  }
  Offsets<N> row_stride = {};
  for (size_t i = kFirstIndexed; i < N; ++i) std::swap(row_stride[i], strides[scatter.axis][i]);

  // Each turn takes one run along the last dim.
  Offsets<N> start = {};
  for (int64_t runs_done = 1;; ++runs_done) {
    Offsets<N> at = start;
    for (int64_t left = indices.dims[last];; at = at.Moved(strides[last], 1)) {
      int64_t row = ReadIndex(indices.dtype, indices.data, at[0]);
      if (!scatter.range.Resolve(row)) return false;
      visit(at.Moved(row_stride, row));
      if (--left == 0) break;  // before the step, as a dim of 1 may have any stride
    }
    if (runs_done * indices.dims[last] == indices.elements) return true;
    // Go back to the start of each dim that has come to its end, and one step along the next.
    int64_t dim = last - 1;
    for (int64_t done = runs_done; dim > 0 && done % indices.dims[dim] == 0; done /= indices.dims[dim--]) {
      start = start.Moved(strides[dim], 1 - indices.dims[dim]);
    }
    start = start.Moved(strides[dim], 1);
  }
}

// Calls visit(element of y, its number in row-major order, update) for each update, gathered and weighted if it must
// be.
bool ForEachUpdate(const Scatter& scatter, FunctionRef<void*, int64_t, const void*> visit) {
  enum { kInUpdates = 1, kInSourceIndices, kInWeights, kInY, kNumber, kCount };
  const Operand& y = scatter[kY];
  const Operand& updates = scatter[kUpdates];
  const Operand* const source_indices = scatter.tensors[kSourceIndices];
  const Operand* const weights = scatter.tensors[kWeights];
  View dense_like_y = y;
  dense_like_y.strides = {};
  const std::array<const View*, kCount> tensors = {&scatter[kIndices],
                                                   &updates,
                                                   scatter.gather ? source_indices : &updates,
                                                   weights != nullptr ? weights : &updates,
                                                   &y,
                                                   &dense_like_y};
  bool sources_in_range = true;
  const bool in_range = ForEachIndex<kCount, kInY>(scatter, tensors, [&](Offsets<kCount> at) {
    if (scatter.gather) {
      int64_t row = ReadIndex(source_indices->dtype, source_indices->data, at[kInSourceIndices]);
      sources_in_range = sources_in_range && scatter.gather->range.Resolve(row);
      if (!sources_in_range) return;
      at[kInUpdates] += row * scatter.gather->row_step;
    }
    const void* update = updates.as<char>() + at[kInUpdates] * y.width;
    alignas(double) char product[sizeof(double)];
    if (weights != nullptr) {
      WeighLoopFor(y.dtype)({updates.as<char>(), &at[kInUpdates]}, {{weights->as<char>(), &at[kInWeights]}}, 1, 1, 1,
                            product);
      update = product;
    }
    visit(y.as<char>() + at[kInY] * y.width, at[kNumber], update);
  });
  return in_range && sources_in_range;
}

template <typename Reducer>
bool ReduceGathered(const Scatter& scatter) {
  return ForEachUpdate(scatter, [](void* element, int64_t /*number*/, const void* update) {
    auto& cell = *static_cast<typename Reducer::Cell*>(element);
    cell = Reducer::Apply(cell, *static_cast<const typename Reducer::Update*>(update));
  });
}

// With no call for each update, as most small calls come here.
template <typename Reducer>
bool ReduceInElements(const Scatter& scatter, void* /*scratch*/) {
  if (scatter.gather) return ReduceGathered<Reducer>(scatter);
  enum { kInUpdates = 1, kInY };
  const std::array<const View*, 3> tensors = {&scatter[kIndices], &scatter[kUpdates], &scatter[kY]};
  auto* const y = scatter[kY].as<typename Reducer::Cell>();
  const auto* const updates = scatter[kUpdates].as<typename Reducer::Update>();
  return ForEachIndex<3, kInY>(scatter, tensors, [=](const Offsets<3>& at) {
    y[at[kInY]] = Reducer::Apply(y[at[kInY]], updates[at[kInUpdates]]);
  });
}

// The scratch has a wide cell for each element of y. Only those that get an update are touched.
template <typename Type>
bool ReduceInWideCells(const Scatter& scatter, void* scratch) {
  using Reducer = typename Type::Reducer;
  using Number = typename Reducer::Update;
  using Element = std::conditional_t<Type::kHalves, uint16_t, Number>;
  struct WideCell {
    typename Reducer::Cell value;
    double terms;
  };
  static_assert(sizeof(WideCell) <= kMostBytesPerWideCell);
  auto* const cells = static_cast<WideCell*>(scratch);
  const auto read = [&](const void* element) {
    Number number = *static_cast<const Element*>(element);
    if constexpr (Type::kHalves) WidenHalves(scatter[kY].dtype, element, 1, &number);
    return number;
  };
  const auto load = [&](void* element, int64_t i, const void* /*update*/) {
    cells[i] = scatter.include_self ? WideCell{Type::Load(read(element)), 1} : WideCell{Reducer::kIdentity, 0};
  };
  const auto reduce = [&](void* /*element*/, int64_t i, const void* update) {
    cells[i] = {Reducer::Apply(cells[i].value, read(update)), cells[i].terms + 1};
  };
  const auto finish = [&](void* element, int64_t i, const void* /*update*/) {
    const Number number = Type::Finish(cells[i].value, std::max(cells[i].terms, 1.0));
    if constexpr (Type::kHalves) {
      NarrowToHalves(scatter[kY].dtype, &number, 1, element);
    } else {
      *static_cast<Element*>(element) = number;
    }
  };
  return ForEachUpdate(scatter, load) && ForEachUpdate(scatter, reduce) && ForEachUpdate(scatter, finish);
}

bool AllInRange(const Scatter& scatter) {
  if (scatter.gather) return ForEachUpdate(scatter, [](auto... /*update*/) {});
  return ForEachIndex<1, 1>(scatter, {&scatter[kIndices]}, [](const Offsets<1>& /*at*/) {});
}

// Sets each element of y that will get an update to the reduction's identity.
bool Forget(const Scatter& scatter) {
  const Accumulator accumulator = AccumulatorFor(scatter[kY].dtype, scatter.reduction);
  return accumulator.wide || ForEachUpdate(scatter, [&](void* element, int64_t /*number*/, const void* /*update*/) {
           std::memcpy(element, accumulator.identity, accumulator.cell_bytes);
         });
}

// For a y that holds the data already.
[[gnu::always_inline]] inline bool Reduce(const Scatter& scatter, void* scratch) {
  if (!scatter.include_self && !Forget(scatter)) return false;
  return VisitAccumulator(scatter[kY].dtype, scatter.reduction, [](auto type) {
    if constexpr (decltype(type)::kWide) {
      return &ReduceInWideCells<decltype(type)>;
    } else {
      return &ReduceInElements<typename decltype(type)::Reducer>;
    }
  })(scatter, scratch);
}

}  // namespace

std::optional<Plain> Plain::Propose(const Estimates& estimates, const Machine& machine, const Budget& /*budget*/) {
  const Problem& p = estimates.problem();
  const double steps_each = p.accumulator.halves ? 80 : p.accumulator.wide || p.gather ? 40 : p.include_self ? 5 : 16;
  const double waiting = 2 * machine.AccessTime(p.plane_cells() * p.accumulator.cell_bytes);
  Plain plan;
  const int64_t scratch = p.accumulator.wide ? p.y_elements * 2 * std::max<int64_t>(p.accumulator.cell_bytes, 8) : 0;
  plan.wide_cells = plan.scratch.Add(scratch);
  plan.time = estimates.Copying(p.columns.size) + estimates.Reading(p.columns.size) +
              estimates.ColdCells(0, /*prefetched=*/false) + machine.PassTime(scratch, scratch) +
              p.update_count() * (machine.costs.step * (steps_each + 20.0 / p.last_dim) + waiting);
  return plan;
}

bool Plain::Run(const Job& job) const {
  CopyData(job, Team());
  return Reduce(job.scatter, job.scratch.At(wide_cells));
}

bool Plain::RunSmall(const Scatter& scatter, const Machine& machine) {
  LogUnplanned(kName);
  if (scatter.check_first && !AllInRange(scatter)) return false;
  const Operand& data = scatter[kData];
  const Operand& y = scatter[kY];
  if (data.dense() && y.dense()) {
    std::memmove(y.data, data.data, y.bytes);
  } else if (data.data != y.data) {
    CopyView(y, data, machine, Team());
  }
  alignas(std::max_align_t) char wide_cells[kMostSmallWideCells * kMostBytesPerWideCell];
  return Reduce(scatter, wide_cells);
}

}  // namespace aicpu::lib_impl::scatter
