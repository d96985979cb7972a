#include "layout.h"

#include <functional>
#include <numeric>

namespace aicpu::bench {

int64_t Product(const Dims& dims) { return std::accumulate(dims.begin(), dims.end(), int64_t{1}, std::multiplies<>()); }

std::string ToString(const Dims& dims) {
  std::string text;
  for (const int64_t dim : dims) text += (text.empty() ? "" : ", ") + std::to_string(dim);
  return "[" + text + "]";
}

AroundAxis::AroundAxis(const Dims& dims, int64_t axis) {
  const auto on_axis = axis < 0 ? dims.end() + axis : dims.begin() + axis;
  outer = Product(Dims(dims.begin(), on_axis));
  length = *on_axis;
  inner = Product(Dims(on_axis + 1, dims.end()));
}

Dims Layout::Stored(Dims dims) const {
  for (const int64_t dim : expand) dims[dim] = 1;
  return dims;
}

Dims Layout::Parent(const Dims& dims) const {
  Dims parent = Stored(dims);
  for (size_t dim = 0; dim < step.size(); ++dim) parent[dim] *= step[dim];
  return within.empty() ? parent : within;
}

Dims Layout::Strides(const Dims& dims) const {
  const Dims parent = Parent(dims);
  Dims strides(dims.size());
  int64_t stride = 1;
  for (size_t i = dims.size(); i-- > 0;) {
    const size_t dim = order.empty() ? i : order[i];
    strides[dim] = stride * (step.empty() ? 1 : step[dim]);
    stride *= parent[dim];
  }
  for (const int64_t dim : expand) strides[dim] = 0;
  return strides;
}

std::string Layout::Describe(const Dims& dims) const {
  const auto part = [](const std::string& name, const Dims& values) {
    return values.empty() ? "" : " (" + name + " " + ToString(values) + ")";
  };
  return ToString(dims) + part("expand", expand) + part("step", step) + part("within", within) + part("order", order);
}

}  // namespace aicpu::bench
