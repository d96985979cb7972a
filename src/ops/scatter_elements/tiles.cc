#include <algorithm>
#include <utility>

#include "ops/scatter_elements/walker.h"
#include "simd/stream.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

// One thread's means of making tiles.
class TileMaker {
 public:
  TileMaker(const Job& job, int slot)
      : job_(job),
        p_(job.p),
        buffer_(job.scratch.At(job.plan.cells, slot)),
        counts_(job.scratch.At(job.plan.counts, slot)),
        walker_(job, slot),
        writer_(buffer_) {}

  bool Make(const Tile& tile) {
    const bool staged = job_.plan.staged;
    const Box size = {tile.size[kPlane], p_.length, tile.size[kColumn]};
    char* const y = job_.At(kY, tile.corner);
    char* const cells = staged ? buffer_ : y;
    const Box steps = staged ? DenseSteps(size) : StepsOf(p_, kY);
    if (const char* old = job_.At(job_.source, tile.corner); staged || job_.source != kY) {
      MoveBox(job_.load, size, cells, steps, old, StepsOf(p_, job_.source));
    }
    if (!p_.include_self && !walker_.Scatter(tile, forget_, cells, steps)) return false;
    if (!walker_.Scatter(tile, reduce_, cells, steps)) return false;
    if (p_.counted()) {
      const int64_t count = size[kPlane] * steps[kPlane];
      std::fill_n(reinterpret_cast<int64_t*>(counts_), count, p_.include_self ? 1 : 0);
      if (!walker_.Scatter(tile, count_, counts_, steps)) return false;
      DivideCells(p_.cell_type, cells, count, reinterpret_cast<int64_t*>(counts_), 1);
    }
    if (staged && !job_.plan.streams) MoveBox(job_.store, size, y, StepsOf(p_, kY), cells, steps);
    if (job_.plan.streams) Stream(size, y);
    return true;
  }

 private:
  // For a y whose planes are dense.
  void Stream(const Box& size, char* y) {
    const bool strip = size[kColumn] < p_.columns.size;
    const int64_t step = StepsOf(p_, kY)[strip ? kRow : kPlane];
    int64_t runs = size[strip ? kRow : kPlane];
    int64_t run = strip ? size[kColumn] : p_.plane_cells();
    if (step == run) run *= std::exchange(runs, 1);
    for (int64_t i = 0; i < runs; ++i) {
      writer_.MoveTo(y + i * step * p_.width);
      writer_.Append(buffer_ + i * run * p_.width, run * p_.width);
    }
  }

  static constexpr int64_t kOne = 1;

  const Job& job_;
  const Problem& p_;
  char* buffer_;
  char* counts_;
  const Pass forget_ =
      Pass::Constant(job_, p_.cell_type, Reduction::kNone, LoopsFor(p_.cell_type, p_.reduction).identity);
  const Pass reduce_ = Pass::Reduce(job_);
  const Pass count_ = Pass::Constant(job_, DT_INT64, Reduction::kAdd, &kOne);
  Walker walker_;
  StreamWriter writer_;
};

}  // namespace

bool ScatterTiles(const Job& job) {
  const Problem& p = job.p;
  const Plan& plan = job.plan;
  const int64_t planes = p.planes.size();
  const int64_t strips = CeilDiv(p.columns.size, plan.tile_columns);
  const int64_t pieces = strips * plan.owners;  // of a group of planes
  return plan.team.AllShards(CeilDiv(planes, plan.tile_planes) * pieces, 1, [&](Shard shard) {
    TileMaker maker(job, shard.slot);
    bool in_range = true;
    for (int64_t number = shard.begin; number < shard.end && in_range; ++number) {
      const int64_t plane = number / pieces * plan.tile_planes;
      const int64_t column = number % pieces / plan.owners * plan.tile_columns;
      const int64_t columns = std::min(plan.tile_columns, p.columns.size - column);
      p.planes.ForEachRun(plane, std::min(planes, plane + plan.tile_planes), [&](const Steps& at, int64_t count) {
        in_range = in_range &&
                   maker.Make({at.Moved(p.columns.step, column), {count, p.rows.size, columns}, number % plan.owners});
      });
    }
    return in_range;
  });
}

}  // namespace aicpu::lib_impl::scatter_elements
