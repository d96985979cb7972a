#include "aicpu/cann/lib_impl/broadcast.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "aicpu/cann/lib_impl/check_macros.h"
#include "aicpu/cann/lib_impl/text.h"
#include "aicpu/status.h"

namespace aicpu {
namespace {

using Dims = std::vector<int64_t>;

struct Shapes {
  Dims x;
  Dims y;
};

Shapes PadToOneRank(Dims x, Dims y) {
  const size_t rank = std::max(x.size(), y.size());
  x.insert(x.begin(), rank - x.size(), 1);
  y.insert(y.begin(), rank - y.size(), 1);
  return {std::move(x), std::move(y)};
}

bool Broadcasts(const Shapes& padded) {
  return std::equal(padded.x.begin(), padded.x.end(), padded.y.begin(),
                    [](int64_t x, int64_t y) { return x >= 0 && y >= 0 && (x == y || x == 1 || y == 1); });
}

// Drops the axes that are 1 in both shapes, and merges neighbouring axes along which the same input is stretched. False
// if a merged dim overflows.
bool Collapse(const Shapes& padded, Shapes& collapsed) {
  std::pair<bool, bool> last_stretched = {true, true};  // matches no kept axis, so the first is never merged
  for (size_t axis = 0; axis < padded.x.size(); ++axis) {
    const int64_t x = padded.x[axis];
    const int64_t y = padded.y[axis];
    if (x == 1 && y == 1) continue;
    const std::pair<bool, bool> stretched = {x == 1, y == 1};
    if (stretched != std::exchange(last_stretched, stretched)) {
      collapsed.x.push_back(x);
      collapsed.y.push_back(y);
    } else if (__builtin_mul_overflow(collapsed.x.back(), x, &collapsed.x.back()) ||
               __builtin_mul_overflow(collapsed.y.back(), y, &collapsed.y.back())) {
      return false;
    }
  }
  return true;
}

template <typename Combine>
Dims ForEachAxis(const Dims& a, const Dims& b, Combine combine) {
  Dims combined(a.size());
  std::transform(a.begin(), a.end(), b.begin(), combined.begin(), combine);
  return combined;
}

// How often an input with the dims `own` is repeated along each axis.
Dims Repeats(const Dims& own, const Dims& other) {
  return ForEachAxis(own, other, [](int64_t dim, int64_t other_dim) { return dim == 1 ? other_dim : 1; });
}

// The input's element that element `index` of the result reads. Kernels call this for each element, so it divides only
// once for each inner axis.
int64_t InputIndex(const Dims& input, const Dims& result, int64_t index) {
  if (result.empty()) return 0;
  int64_t offset = 0;
  int64_t stride = 1;
  for (size_t axis = result.size() - 1; axis > 0; --axis) {
    const int64_t extent = result[axis];
    if (extent == 0) return 0;
    if (input[axis] != 1) offset += index % extent * stride;
    index /= extent;
    stride *= input[axis];
  }
  return input[0] != 1 ? offset + index * stride : offset;
}

}  // namespace

Bcast::Bcast(const Dims& x, const Dims& y) {
  const Shapes padded = PadToOneRank(x, y);
  Shapes collapsed;
  valid_ = Broadcasts(padded) && Collapse(padded, collapsed);
  if (!valid_ || collapsed.x.empty()) collapsed = {{1}, {1}};
  x_dims_ = std::move(collapsed.x);
  y_dims_ = std::move(collapsed.y);
  x_repeats_ = Repeats(x_dims_, y_dims_);
  y_repeats_ = Repeats(y_dims_, x_dims_);
  result_dims_ = ForEachAxis(x_dims_, x_repeats_, std::multiplies<>());
}

uint32_t Bcast::GenerateBcastInfo(const BCalcInfo& info) {
  valid_ = false;
  KERNEL_CHECK_FALSE(info.input_0 != nullptr && info.input_1 != nullptr && info.output != nullptr,
                     KERNEL_STATUS_PARAM_INVALID, "Bcast: input_0, input_1 and output must all be set");
  const Dims x = info.input_0->GetTensorShape()->GetDimSizes();
  const Dims y = info.input_1->GetTensorShape()->GetDimSizes();
  const Dims output = info.output->GetTensorShape()->GetDimSizes();

  Shapes padded = PadToOneRank(x, y);
  KERNEL_CHECK_FALSE(Broadcasts(padded), KERNEL_STATUS_PARAM_INVALID,
                     "Bcast: the shapes [%s] and [%s] do not broadcast", VectorToString(x).c_str(),
                     VectorToString(y).c_str());
  const Dims larger = ForEachAxis(padded.x, padded.y, [](int64_t a, int64_t b) { return std::max(a, b); });
  KERNEL_CHECK_FALSE(output == larger, KERNEL_STATUS_PARAM_INVALID,
                     "Bcast: the output's shape is [%s], but the inputs broadcast to [%s]",
                     VectorToString(output).c_str(), VectorToString(larger).c_str());

  x_dims_ = std::move(padded.x);
  y_dims_ = std::move(padded.y);
  x_repeats_ = Repeats(x_dims_, y_dims_);
  y_repeats_ = Repeats(y_dims_, x_dims_);
  result_dims_ = output;
  valid_ = true;
  return KERNEL_STATUS_OK;
}

void Bcast::GetBcastVec(BCalcInfo& info) const {
  info.reshape_0 = x_dims_;
  info.reshape_1 = y_dims_;
  info.bcast_0 = x_repeats_;
  info.bcast_1 = y_repeats_;
  info.shape_out = result_dims_;
}

int64_t Bcast::GetBroadcastXIndex(int64_t index) const { return InputIndex(x_dims_, result_dims_, index); }
int64_t Bcast::GetBroadcastYIndex(int64_t index) const { return InputIndex(y_dims_, result_dims_, index); }

void Bcast::BCastIndexes(Dims& x_indexes, Dims& y_indexes) const {
  if (!valid_) return;
  // The product is unsigned, as huge dims may overflow it before a dim of 0 is reached.
  const size_t count = std::accumulate(result_dims_.begin(), result_dims_.end(), size_t{1}, std::multiplies<size_t>());
  x_indexes.reserve(x_indexes.size() + count);
  y_indexes.reserve(y_indexes.size() + count);
  for (int64_t index = 0; index < static_cast<int64_t>(count); ++index) {
    x_indexes.push_back(GetBroadcastXIndex(index));
    y_indexes.push_back(GetBroadcastYIndex(index));
  }
}

}  // namespace aicpu
