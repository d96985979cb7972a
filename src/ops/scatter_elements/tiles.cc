#include <algorithm>
#include <utility>

#include "ops/scatter_elements/strategies.h"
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
        counts_(job.scratch.At<int64_t>(job.plan.counts, slot)),
        walker_(job, slot, job.plan.staged ? Cells::kPacked : Cells::kInY),
        writer_(buffer_) {}

  bool Make(const Tile& tile) {
    if (!tile.HasSizeOf(last_)) PlanMoves(tile);
    const bool staged = job_.plan.staged;
    const char* const source = job_.At(job_.source, tile.corner);
    char* const y = job_.At(kY, tile.corner);
    char* const cells = staged ? buffer_ : y;
    if (staged || job_.source != kY) Move(job_.load, cells, source, loads_);
    if (!p_.include_self && !walker_.Scatter(tile, forget_, cells)) return false;
    if (!walker_.Scatter(tile, reduce_, cells)) return false;
    if (p_.counted() && !Divide(tile)) return false;
    if (job_.plan.streams) {
      Stream(y, source);
    } else if (staged) {
      Move(job_.store, y, cells, stores_);
    }
    return true;
  }

 private:
  void PlanMoves(const Tile& tile) {
    last_ = tile;
    loads_.Clear();
    stores_.Clear();
    job_.ForEachLoop(tile, [&](const Loop<kTensors>& loop, int64_t packed_step, Axis /*axis*/) {
      const int64_t cell_step = job_.plan.staged ? packed_step : loop.step[kY];
      loads_.AddInnermost({loop.size, {{cell_step, loop.step[job_.source]}}});
      stores_.AddInnermost({loop.size, {{loop.step[kY], cell_step}}});
    });
    if (p_.lanes == Lanes::kJoined) loads_.OrderBy(Mover::kTo);
  }

  void Move(const Mover& mover, void* to, const void* from, const LoopNest<2>& nest) const {
    if (nest.depth() <= 2 && p_.lanes != Lanes::kJoined) {  // whose order may have moved the origin
      return mover.Move(to, from, nest.next_to_innermost(), nest.innermost());
    }
    mover.Move(to, from, nest, 0, nest.size());
  }

  // For a y whose planes are dense. Meanwhile it prefetches the next tile, if that follows this one in the source.
  void Stream(char* y, const char* source) {
    const int64_t bytes = stores_.innermost().size * p_.width;
    const bool follows = loads_.depth() == 1 && loads_.innermost().step[Mover::kFrom] == 1;
    for (int64_t run = 0, size = stores_.size(); run < size; run += stores_.innermost().size) {
      const Offsets<2> at = stores_.At(run);
      const char* const piece = buffer_ + at[Mover::kFrom] * p_.width;
      writer_.MoveTo(y + at[Mover::kTo] * p_.width);
      writer_.AppendPrefetching(piece, bytes, follows ? AddressOf(source) + (size + run) * p_.width : AddressOf(piece));
    }
  }

  // The cells of a row that is updated at once share one count.
  bool Divide(Tile tile) {
    const int64_t columns = job_.plan.by_rows ? std::exchange(tile.columns, 1) : 1;
    std::fill_n(counts_, job_.CellsOf(tile), p_.include_self ? 1 : 0);
    if (!walker_.Scatter(tile, count_, reinterpret_cast<char*>(counts_))) return false;
    DivideRows(p_.cell_type, buffer_, job_.CellsOf(tile), columns, counts_);
    return true;
  }

  static constexpr int64_t kOne = 1;

  const Job& job_;
  const Problem& p_;
  char* buffer_;
  int64_t* counts_;
  const Pass forget_ =
      Pass::Constant(job_, p_.cell_type, Reduction::kNone, LoopsFor(p_.cell_type, p_.reduction).identity);
  const Pass reduce_ = Pass::Reduce(job_);
  const Pass count_ = Pass::Constant(job_, DT_INT64, Reduction::kAdd, &kOne);
  // From the source to the cells, and from those to y, for tiles of the size of the last.
  Tile last_ = {};
  LoopNest<2> loads_;
  LoopNest<2> stores_;
  Walker walker_;
  StreamWriter writer_;
};

}  // namespace

bool ScatterTiles(const Job& job) {
  const Problem& p = job.p;
  const Plan& plan = job.plan;
  const PlaneCut& cut = job.cut;
  const int64_t cut_size = p.planes[cut.level].size;
  const int64_t groups = p.planes.size() / (cut_size * cut.planes_per_step) * cut.pieces;
  const int64_t tiles_per_group = CeilDiv(p.columns.size, plan.tile_columns) * plan.owners;
  return plan.team.AllShards(groups * tiles_per_group, 1, [&](Shard shard) {
    TileMaker maker(job, shard.slot);
    int64_t within = shard.begin % tiles_per_group;
    int64_t piece = shard.begin / tiles_per_group % cut.pieces;
    int64_t outer = shard.begin / tiles_per_group / cut.pieces;
    for (int64_t number = shard.begin; number < shard.end; ++number) {
      const int64_t step = piece * cut.steps;
      const int64_t strip = plan.owners == 1 ? within : within / plan.owners;
      const int64_t column = strip * plan.tile_columns;
      const Steps corner = p.planes.At((outer * cut_size + step) * cut.planes_per_step).Moved(p.columns.step, column);
      if (!maker.Make({corner, std::min(cut.steps, cut_size - step), p.rows.size,
                       std::min(plan.tile_columns, p.columns.size - column), within - strip * plan.owners})) {
        return false;
      }
      if (++within < tiles_per_group) continue;
      within = 0;
      if (++piece < cut.pieces) continue;
      piece = 0;
      ++outer;
    }
    return true;
  });
}

}  // namespace aicpu::lib_impl::scatter_elements
