#include "ops/scatter_elements/cells.h"

#include "ops/output_plan.h"
#include "ops/planning.h"
#include "simd/copy.h"
#include "simd/stream.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

constexpr int64_t kGrain = 4 * kKiB;

Team TeamToCopy(int64_t bytes, const Team& workers) { return workers.Limit(2 * bytes / kBytesPerThread); }

// An update to a line that another core has just written costs as much as copying several lines. Past the cores' own
// caches that makes no difference.
Team TeamToCopy(const Problem& p, const Team& updaters) {
  constexpr int64_t kLinesPerUpdate = 16;
  const int64_t bytes = p.data.elements * p.cell_bytes();
  const bool bounces = bytes <= 4 * kCacheBytes && p.indices.elements * kLinesPerUpdate > bytes / kCacheLine;
  return TeamToCopy(p.data.bytes, bounces ? updaters : p.workers);
}

}  // namespace

void CopyData(const Operand& data, const Operand& y, const Team& workers) {
  if (data.data == y.data) return;
  const int64_t bytes = data.bytes;
  // All that fits stays cached, for the updates that follow.
  OutputPlan(TeamToCopy(bytes, workers), 0, bytes).For(bytes, kGrain, [&](Shard shard, bool stream) {
    const char* from = data.as<char>() + shard.begin;
    char* to = y.as<char>() + shard.begin;
    if (stream) {
      StreamWriter(to).Append(from, shard.size());
    } else {
      CopyBytes(to, from, shard.size());
    }
  });
}

AllCells::AllCells(const Problem& problem, const Team& updaters)
    : problem_(problem),
      copiers_(TeamToCopy(problem, updaters)),
      wide_(problem.widened ? problem.data.elements * problem.cell_bytes() : 0),
      cells_(problem.widened ? wide_.Slot() : problem.y.as<char>()) {
  if (!problem.widened) {
    CopyData(problem.data, problem.y, copiers_);
    return;
  }
  copiers_.For(problem.data.elements, kGrain,
               [&](Shard shard) { problem.LoadCells(shard.begin, shard.size(), At(shard.begin)); });
}

void AllCells::Finish() const {
  if (!problem_.widened) return;
  copiers_.For(problem_.data.elements, kGrain,
               [&](Shard shard) { problem_.StoreCells(At(shard.begin), shard.begin, shard.size()); });
}

}  // namespace aicpu::lib_impl::scatter_elements
