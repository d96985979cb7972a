#include "ops/scatter_elements/cells.h"

#include <cstring>

#include "ops/planning.h"
#include "simd/stream.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

constexpr int64_t kGrain = 4 * kKiB;

Workers TeamToCopy(const TensorView& data, const Workers& workers) {
  return workers.Limit(2 * data.bytes() / kBytesPerThread);
}

}  // namespace

void CopyData(const TensorView& data, const TensorView& y, const Workers& workers) {
  if (data.data == y.data) return;
  TeamToCopy(data, workers).For(data.bytes(), kGrain, [&](Shard shard) {
    if (data.bytes() > kStreamingBytes) {
      StreamWriter(y.as<char>() + shard.begin).Append(data.as<char>() + shard.begin, shard.size());
    } else {
      std::memcpy(y.as<char>() + shard.begin, data.as<char>() + shard.begin, shard.size());
    }
  });
}

AllCells::AllCells(const Problem& problem)
    : problem_(problem),
      wide_(problem.widened ? problem.data.elements * problem.cell_bytes() : 0),
      cells_(problem.widened ? wide_.Slot() : problem.y.as<char>()) {
  if (!problem.widened) {
    CopyData(problem.data, problem.y, problem.workers);
    return;
  }
  TeamToCopy(problem.data, problem.workers).For(problem.data.elements, kGrain, [&](Shard shard) {
    problem.LoadCells(shard.begin, shard.size(), At(shard.begin));
  });
}

void AllCells::Finish() const {
  if (!problem_.widened) return;
  TeamToCopy(problem_.data, problem_.workers).For(problem_.data.elements, kGrain, [&](Shard shard) {
    problem_.StoreCells(At(shard.begin), shard.begin, shard.size());
  });
}

}  // namespace aicpu::lib_impl::scatter_elements
