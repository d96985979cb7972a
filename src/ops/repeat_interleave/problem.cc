#include "ops/repeat_interleave/problem.h"

namespace aicpu::lib_impl::repeat_interleave {

double Problem::StepsForViews() const {
  constexpr double kSetUpSteps = 300;
  double steps = 0;
  for (const Operand* tensor : {&x, &y}) {
    if (tensor->dense()) continue;
    // A row whose elements lie side by side is copied in vectors, and any other one element at a time.
    const Loop<1> row = LoopNest<1>(tensor->dims, {tensor}).innermost();
    steps +=
        kSetUpSteps + (row.step[0] == 1 ? 4.0 * tensor->elements / row.size + tensor->bytes / 32.0 : tensor->elements);
  }
  return steps;
}

Start Problem::Locate(int64_t byte) const {
  const int64_t copy = byte / slice_bytes;
  const int64_t copy_in_period = copy % copies_per_period;
  const auto place = period == 1 ? CountTotals::Place{0, copy_in_period} : totals.Find(counts(), copy_in_period);
  return {copy / copies_per_period * period + place.position, place.position,
          place.copy * slice_bytes + byte % slice_bytes};
}

}  // namespace aicpu::lib_impl::repeat_interleave
