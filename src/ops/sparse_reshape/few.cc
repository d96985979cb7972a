#include "ops/sparse_reshape/few.h"

namespace aicpu::lib_impl::sparse_reshape {
namespace {

constexpr int64_t kMostRows = 16;
constexpr int64_t kMostAxes = 4;

// The compiler unrolls the loops over a rank that it knows to be small.
int64_t SmallRank(const Operand& shape) {
  return static_cast<int64_t>(static_cast<uint64_t>(shape.elements - 1) % kMostAxes) + 1;
}

template <typename T, typename Dim>
bool Convert(const Call& call) {
  const int64_t from_rank = SmallRank(call.input(kShape));
  const int64_t to_rank = SmallRank(call.input(kNewShape));
  const Dim* const from = call.input(kShape).as<Dim>();
  const Dim* const wanted = call.input(kNewShape).as<Dim>();
  Dim* const to = call.output(kResolvedShape).as<Dim>();

  int64_t size = 1;
  for (int64_t axis = 0; axis < from_rank; ++axis) {
    if (from[axis] < 1 || __builtin_mul_overflow(size, from[axis], &size)) return false;
  }
  int64_t known = 1;
  Dim* open = nullptr;
  for (int64_t axis = 0; axis < to_rank; ++axis) {
    const Dim dim = to[axis] = wanted[axis];
    if (dim == -1 && open == nullptr) {
      open = to + axis;
    } else if (dim < 1 || __builtin_mul_overflow(known, dim, &known)) {
      return false;
    }
  }
  const int64_t missing = open != nullptr ? size / known : 1;
  if (size > INT32_MAX || known * missing != size) return false;
  if (open != nullptr) *open = static_cast<Dim>(missing);

  const T* in = call.input(kIndices).as<T>();
  T* out = call.output(kNewIndices).as<T>();
  for (const T* const end = in + call.input(kIndices).elements; in != end; in += from_rank, out += to_rank) {
    uint32_t position = 0;  // in 32 bits, as those divide several times faster
    for (int64_t axis = 0; axis < from_rank; ++axis) {
      if (static_cast<uint64_t>(in[axis]) >= static_cast<uint64_t>(from[axis])) return false;
      position = position * from[axis] + in[axis];
    }
    for (int64_t axis = to_rank - 1; axis > 0; --axis) {
      const auto dim = static_cast<uint32_t>(to[axis]);
      out[axis] = position % dim;
      position /= dim;
    }
    out[0] = position;
  }
  return true;
}

}  // namespace

FewRows FewRowsFor(const Call& call) {
  const Operand& indices = call.input(kIndices);
  const Operand& from = call.input(kShape);
  const Operand& to = call.input(kNewShape);
  const auto is_plain = [](const Operand& shape) {
    return shape.dense() && shape.elements >= 1 && shape.elements <= kMostAxes;
  };
  if (indices.Dim(0) > kMostRows || !indices.dense() || !call.output(kNewIndices).dense() || !is_plain(from) ||
      !is_plain(to) || !is_plain(call.output(kResolvedShape)) || from.dtype != to.dtype) {
    return nullptr;
  }
  if (indices.dtype == DT_INT32) return from.dtype == DT_INT32 ? Convert<int32_t, int32_t> : Convert<int32_t, int64_t>;
  return from.dtype == DT_INT32 ? Convert<int64_t, int32_t> : Convert<int64_t, int64_t>;
}

}  // namespace aicpu::lib_impl::sparse_reshape
