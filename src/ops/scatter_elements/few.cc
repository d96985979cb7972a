#include <cstring>

#include "ops/scatter_elements/loops.h"
#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter_elements {

constexpr int64_t kFew = 32;

bool IsFew(const Call& call, int64_t axis, Reduction reduction) {
  const Operand& data = call.input(kData);
  const Operand& indices = call.input(kIndices);
  const Operand& updates = call.input(kUpdates);
  return data.elements <= kFew && indices.elements <= kFew && updates.elements == indices.elements && data.dense() &&
         indices.dense() && updates.dense() && call.output(0).dense() && kIndexTypes.Has(indices.dtype) &&
         reduction != Reduction::kMean && !AccumulatesInFloat(data.dtype, reduction) && data.rank() > 0 &&
         indices.rank() > 0 && data.elements * indices.dims[axis] == indices.elements * data.dims[axis];
}

bool ScatterFew(const Call& call, int64_t axis, Reduction reduction) {
  const Operand& data = call.input(kData);
  const Operand& indices = call.input(kIndices);
  LogPlan({"few"});
  const int64_t length = data.dims[axis];
  const int64_t columns = data.dims.Slice(axis + 1, data.rank()).Product();
  int64_t offsets[kFew];
  const bool in_range = IndicesOf(indices).Visit([&, per_plane = indices.dims[axis] * columns](const auto* values) {
    for (int64_t k = 0, count = indices.elements; k < count; ++k) {
      const int64_t row = WrapIndex(values[k], length);
      if (static_cast<uint64_t>(row) >= static_cast<uint64_t>(length)) return false;
      offsets[k] = (k / per_plane * length + row) * columns + k % columns;
    }
    return true;
  });
  if (!in_range) return false;
  void* y = call.output(0).data;
  std::memmove(y, data.data, data.bytes);
  LoopsFor(data.dtype, reduction).apply(y, offsets, call.input(kUpdates).data, indices.elements, NothingUpcoming());
  return true;
}

}  // namespace aicpu::lib_impl::scatter_elements
