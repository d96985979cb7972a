// The definition of SparseReshape.
#include "ops/sparse_reshape/blocks.h"

namespace aicpu::lib_impl::sparse_reshape {
namespace {

[[noreturn]] void RefuseCoordinate(const Problem& p, int64_t row, int64_t axis) {
  Refuse({p.in.DescribeAt(row * p.from.elements + axis), " is outside [0, ", p.from.IndexAt(axis),
          "), the range of shape[", axis, "]"});
}

template <typename T, typename Dim>
[[gnu::noinline]] bool Convert(const Problem& p) {
  const Rows<const T> in(p.in);
  const Rows<T> out(p.out);
  const auto from = [dims = p.from.as<Dim>(), step = p.from.step()](int64_t axis) { return dims[axis * step]; };
  const auto to = [dims = p.to.as<Dim>(), step = p.to.step()](int64_t axis) { return dims[axis * step]; };
  const int64_t from_rank = p.from.elements;
  const int64_t to_rank = p.to.elements;
  for (int64_t row = 0, rows = p.rows(); row < rows; ++row) {
    uint64_t position = 0;
    for (int64_t axis = 0; axis < from_rank; ++axis) {
      const uint64_t coordinate = in.At(row, axis);
      if (coordinate >= static_cast<uint64_t>(from(axis))) RefuseCoordinate(p, row, axis);
      position = position * from(axis) + coordinate;
    }
    std::optional<std::pair<int64_t, uint64_t>> too_large;  // the first axis whose coordinate overflows T
    const auto store = [&](int64_t axis, uint64_t coordinate) {
      out.At(row, axis) = static_cast<T>(coordinate);
      if (sizeof(T) < sizeof(Dim) && coordinate > INT32_MAX) too_large = {axis, coordinate};
    };
    for (int64_t axis = to_rank - 1; axis > 0; --axis) {
      const uint64_t dim = to(axis);
      store(axis, position % dim);
      position /= dim;
    }
    if (to_rank > 0) store(0, position);
    if (too_large) {
      Refuse({"y_indices[", row, ", ", too_large->first, "] = ", too_large->second,
              " does not fit in int32, the dtype of indices"});
    }
  }
  return true;
}

}  // namespace

std::optional<Plain> Plain::Propose(const Problem& p, const Machine& machine, const Budget& /*budget*/) {
  return Plain{{(2.0 * p.in.elements + 5.0 * p.out.elements) * machine.costs.step}};
}

bool Plain::Run(const Problem& p) {
  const bool narrow_dims = p.from.dtype == DT_INT32;
  if (p.in.dtype == DT_INT32) return narrow_dims ? Convert<int32_t, int32_t>(p) : Convert<int32_t, int64_t>(p);
  return narrow_dims ? Convert<int64_t, int32_t>(p) : Convert<int64_t, int64_t>(p);
}

}  // namespace aicpu::lib_impl::sparse_reshape
