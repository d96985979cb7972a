#include "ops/scatter_elements/walker.h"

#include <algorithm>

#include "ops/planning.h"
#include "simd/half.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

void Gather(DataType dtype, const char* updates, const int64_t* sources, int64_t count, char* gathered) {
  VisitAssign(dtype, [&](auto assign) {
    using Element = typename decltype(assign)::Cell;
    for (int64_t k = 0; k < count; ++k) {
      reinterpret_cast<Element*>(gathered)[k] = reinterpret_cast<const Element*>(updates)[sources[k]];
    }
  });
}

const ApplyLoops& LoopsFor(const Problem& p, const Tiling& tiling) {
  const int64_t bytes = p.length * (tiling.strips() ? tiling.Width(tiling.steps()) : p.pitch) * p.cell_bytes();
  const bool fetch = p.reduction == Reduction::kNone && WorthFetchingStores(bytes) && !p.UpdatesLandNearby();
  return fetch ? FetchingAssignLoopsFor(p.data.dtype) : p.loops;
}

}  // namespace

Walker::Walker(const Problem& problem, const Tiling& tiling, int64_t pitch)
    : problem_(problem), pitch_(pitch), apply_(LoopsFor(problem, tiling)) {
  const Layout& layout = tiling.layout();
  for (int i = 0; i < layout.rank; ++i) {
    const Dim& dim = layout.dims[i];
    if (i == tiling.dim()) {
      cut_ = depth_;
      loops_[depth_++] = {std::min(dim.size, tiling.steps()), dim.step};
    } else if ((i > tiling.dim() || i == layout.axis) && dim.size > 1) {
      loops_[depth_++] = {dim.size, dim.step};
    }
  }

  columns_[0] = sources_[0] = 0;
  for (; depth_ > 1; --depth_) {
    const int64_t elements = tabulated_ * loops_[depth_ - 1].size;
    if (elements > kBlock || elements != loops_[depth_ - 2].step.indices) break;
    Tabulate(loops_[depth_ - 1]);
  }
  const Loop& run = loops_[depth_ - 1];
  block_steps_ = std::min(run.size, kBlock / tabulated_);
  Tabulate({block_steps_, run.step});

  ahead_ = {};
  if (const int64_t run_elements = run.size * run.step.indices;
      depth_ > 1 && run_elements != loops_[depth_ - 2].step.indices) {
    ahead_.Move(loops_[depth_ - 2].step, CeilDiv(kUpdatesAhead, run_elements));
  } else {
    ahead_.Move(run.step, CeilDiv(kUpdatesAhead, run.step.indices));
  }
}

void Walker::Tabulate(const Loop& loop) {
  const int64_t inner = tabulated_;
  tabulated_ *= loop.size;
  for (int64_t k = inner; k < tabulated_; ++k) columns_[k] = columns_[k - inner] + loop.step.cells;
  if (problem_.updates.elements == problem_.indices.elements) return;
  for (int64_t k = inner; k < tabulated_; ++k) sources_[k] = sources_[k - inner] + loop.step.updates;
  gather_ = sources_[tabulated_ - 1] != tabulated_ - 1;
}

// Calls visit(at, steps) for each run.
template <typename Visit>
[[gnu::always_inline]] inline void Walker::ForEachRun(const Tile& tile, const Visit& visit) const {
  if (tile.update_steps == 0) return;
  const auto size_of = [&](int loop) { return loop == cut_ ? tile.update_steps : loops_[loop].size; };
  int64_t done[kMaxRank + 2];
  std::fill_n(done, depth_, 0);
  for (Offsets at = {0, tile.corner.indices, tile.corner.updates};;) {
    visit(at, size_of(depth_ - 1));
    int loop = depth_ - 2;
    for (; loop >= 0 && ++done[loop] == size_of(loop); --loop) {
      at.Move(loops_[loop].step, 1 - done[loop]);
      done[loop] = 0;
    }
    if (loop < 0) return;
    at.Move(loops_[loop].step);
  }
}

template <typename Visit>
[[gnu::always_inline]] inline void Walker::ForEachBlock(Offsets at, int64_t steps, const Visit& visit) const {
  const Problem& p = problem_;
  const Offsets step = loops_[depth_ - 1].step;
  alignas(kCacheLine) int64_t offsets[kBlock];
  alignas(kCacheLine) char gathered[kBlock * sizeof(Complex<double>)];
  alignas(kCacheLine) float wide[kBlock];
  for (; steps > 0; steps -= block_steps_, at.Move(step, block_steps_)) {
    const int64_t count = std::min(steps, block_steps_) * step.indices;
    const Indices indices = IndicesOf(p.indices) + at.indices;
    const char* updates = p.updates.as<char>() + at.updates * p.updates.width;
    const Upcoming upcoming{AddressOf(indices.data()) + ahead_.indices * indices.width(), indices.width(),
                            AddressOf(updates) + ahead_.updates * p.updates.width, p.updates.width};
    // The loops fetch from each batch's start, which misses the last line of a short run.
    upcoming.Fetch(count - 1);
    if (!DecodeIndices(indices, count, p.length, pitch_, columns_, offsets)) p.RefuseBadIndex();
    if (gather_) {
      Gather(p.updates.dtype, updates, sources_, count, gathered);
      updates = gathered;
    }
    if (p.widened) {
      WidenHalves(p.updates.dtype, updates, count, wide);
      updates = reinterpret_cast<const char*>(wide);
    }
    visit(Block{at.cells, offsets, updates, count, upcoming});
  }
}

void Walker::Walk(const Tile& tile, FunctionRef<const Block&> visit) const {
  ForEachRun(tile, [&](Offsets at, int64_t steps) { ForEachBlock(at, steps, visit); });
}

void Walker::Scatter(const Tile& tile, char* cells) const {
  const Problem& p = problem_;
  const int64_t cell_bytes = p.cell_bytes();
  const Offsets step = loops_[depth_ - 1].step;
  // Down a single column, an index that is not negative needs no decoding.
  const bool one_column = pitch_ == 1 && step.cells == 0 && step.updates == 1 && !p.widened;
  const TryApplyLoop try_apply = p.indices.dtype == DT_INT32 ? apply_.try_int32 : apply_.try_int64;
  ForEachRun(tile, [&](Offsets at, int64_t steps) {
    if (one_column) {
      const int64_t done = try_apply(cells + at.cells * cell_bytes, (IndicesOf(p.indices) + at.indices).data(),
                                     p.updates.as<char>() + at.updates * cell_bytes, steps, p.length);
      at.Move(step, done);
      steps -= done;
    }
    ForEachBlock(at, steps, [&](const Block& block) {
      apply_.apply(cells + block.origin * cell_bytes, block.offsets, block.updates, block.count, block.upcoming);
    });
  });
}

}  // namespace aicpu::lib_impl::scatter_elements
