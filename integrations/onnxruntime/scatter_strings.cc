#include "scatter_strings.h"

#include <numeric>

namespace aicpu::onnxruntime {

int64_t CountOf(const std::vector<int64_t>& dims) {
  return static_cast<int64_t>(std::accumulate(dims.begin(), dims.end(), uint64_t{1}, std::multiplies<>()));
}

void ScatterStrings(Strings data, const InputTensor& indices, Strings updates, int64_t axis, bool append,
                    Ort::UnownedValue y) {
  std::vector<std::string> cells(CountOf(data.dims));
  for (size_t i = 0; i < cells.size(); ++i) cells[i] = data.value.GetStringTensorElement(i);

  const auto rank = static_cast<int64_t>(indices.dims.size());
  if (axis < 0) axis += rank;
  for (int64_t i = 0, count = CountOf(indices.dims); i < count; ++i) {
    int64_t index = indices.dtype == DT_INT32 ? static_cast<const int32_t*>(indices.data)[i]
                                              : static_cast<const int64_t*>(indices.data)[i];
    int64_t cell = 0, update = 0;
    for (int64_t dim = rank - 1, rest = i, cell_step = 1, update_step = 1; dim >= 0; --dim) {
      const int64_t coordinate = rest % indices.dims[dim];
      if (dim == axis && index < 0) index += data.dims[dim];
      cell += (dim == axis ? index : coordinate) * cell_step;
      update += coordinate * update_step;
      rest /= indices.dims[dim];
      cell_step *= data.dims[dim];
      update_step *= updates.dims[dim];
    }
    if (!append) cells[cell].clear();
    cells[cell] += updates.value.GetStringTensorElement(update);
  }

  // By length, as a string may hold a zero.
  for (size_t i = 0; i < cells.size(); ++i) {
    cells[i].copy(y.GetResizedStringTensorElementBuffer(i, cells[i].size()), cells[i].size());
  }
}

}  // namespace aicpu::onnxruntime
