#include "ops/scatter_elements/few.h"

#include <cstring>

#include "ops/planning.h"
#include "ops/scatter_elements/problem.h"

namespace aicpu::lib_impl::scatter_elements {

bool FewUpdates::Prepare(const Call& call, int64_t axis, Reduction reduction) {
  const Operand& data = call.input(kData);
  const Operand& indices = call.input(kIndices);
  const Operand& updates = call.input(kUpdates);
  const auto is_few = [](const Operand& tensor) {
    return tensor.elements > 0 && tensor.elements <= kFew && tensor.rank() > 0 && tensor.dense();
  };
  if (!is_few(data) || !is_few(indices) || updates.elements != indices.elements || !updates.dense() ||
      !call.output(0).dense() || !kIndexTypes.Has(indices.dtype) || reduction == Reduction::kMean ||
      AccumulatesInFloat(data.dtype, reduction) ||
      data.elements * indices.dims[axis] != indices.elements * data.dims[axis]) {
    return false;
  }
  apply_ = LoopsFor(data.dtype, reduction).apply;
  length_ = data.dims[axis];
  columns_ = data.dims.Slice(axis + 1, data.rank()).Product();
  const auto columns = static_cast<uint8_t>(columns_);
  const auto per_plane = static_cast<uint8_t>(indices.dims[axis] * columns);
  for (uint8_t k = 0, count = indices.elements; k < count; ++k) {
    bases_[k] = k / per_plane * length_ * columns + k % columns;
  }
  return true;
}

bool FewUpdates::Scatter(const Call& call) const {
  const Operand& data = call.input(kData);
  const Operand& indices = call.input(kIndices);
  LogUnplanned("few");
  int64_t offsets[kFew];
  const bool in_range = Indices(indices.dtype, indices.data).Visit([&](const auto* values) {
    const auto length = static_cast<uint64_t>(length_);
    const int64_t columns = columns_;
    int64_t k = indices.elements - 1;
    do {
      uint64_t row = int64_t{values[k]};
      if (__builtin_expect(row >= length, 0) && (row += length) >= length) return false;
      offsets[k] = static_cast<int64_t>(row) * columns + bases_[k];
    } while (--k >= 0);
    return true;
  });
  if (!in_range) return false;
  void* y = call.output(0).data;
  std::memmove(y, data.data, data.bytes);
  apply_(y, offsets, call.input(kUpdates).data, indices.elements, NothingUpcoming());
  return true;
}

}  // namespace aicpu::lib_impl::scatter_elements
