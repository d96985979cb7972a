#include "layout.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <sstream>

#include "table.h"

namespace aicpu::bench {

Layout::Layout(const std::string& text) {
  std::istringstream stream(text == "dense" ? "" : text);
  for (std::string name, values; std::getline(stream, name, ':') && std::getline(stream, values, '+');) {
    parts_[name] = ParseIntegers(values);
  }
}

Dims Layout::Part(const std::string& name, const Dims& otherwise) const {
  const auto part = parts_.find(name);
  return part == parts_.end() ? otherwise : part->second;
}

Dims Layout::Stored(Dims dims) const {
  for (const int64_t dim : Part("expand", {})) dims[dim] = 1;
  return dims;
}

Array Layout::View(const Array& values, const Dims& dims) const {
  if (parts_.empty()) return values;
  const int rank = static_cast<int>(dims.size());
  const Dims steps = Part("step", Dims(rank, 1));
  Dims spans(rank);
  std::transform(steps.begin(), steps.end(), values.dims.begin(), spans.begin(), std::multiplies<>());
  Dims row_major(rank);
  std::iota(row_major.begin(), row_major.end(), 0);
  const Dims parent = Part("within", spans);
  const Dims order = Part("order", row_major);

  Array view(values.dtype, parent);
  view.dims = dims;
  view.strides.resize(rank);
  for (int64_t i = rank - 1, stride = 1; i >= 0; stride *= parent[order[i--]]) {
    view.strides[order[i]] = stride * steps[order[i]];
  }
  for (const int64_t dim : Part("expand", {})) view.strides[dim] = 0;

  const int64_t width = GetSizeByDataType(values.dtype);
  Dims position(rank);
  for (int64_t element = 0; element < values.size; ++element) {
    const int64_t offset = std::inner_product(position.begin(), position.end(), view.strides.begin(), int64_t{0});
    std::memcpy(view.as<char>() + offset * width, values.as<char>() + element * width, width);
    for (int i = rank - 1; i >= 0 && ++position[i] == values.dims[i]; --i) position[i] = 0;
  }
  return view;
}

}  // namespace aicpu::bench
