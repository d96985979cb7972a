#include <limits>

#include "ops/sparse_reshape/blocks.h"

namespace aicpu::lib_impl::sparse_reshape {
namespace {

template <int kColumns, typename T>
bool Flatten(const Shapes& shapes, int64_t axis, const Rows<const T>& in, int64_t rows, void* positions) {
  auto* const flat = static_cast<uint64_t*>(positions);
  const auto [data, pitch, step, ahead] = in;
  uint64_t dims[kColumns];
  for (int column = 0; column < kColumns; ++column) dims[column] = shapes.from[axis + column];
  for (int64_t row = 0; row < rows; ++row) {
    const T* const coordinates = data + row * pitch;
    PrefetchLine(AddressOf(coordinates) + ahead);
    uint64_t position = axis > 0 ? flat[row] : 0;
    for (int column = 0; column < kColumns; ++column) {
      const auto coordinate = static_cast<uint64_t>(coordinates[column]);
      if (coordinate >= dims[column]) return false;
      position = position * dims[column] + coordinate;
    }
    flat[row] = position;
  }
  return true;
}

template <int kColumns, typename T>
bool Unflatten(const Shapes& shapes, int64_t axis, void* positions, int64_t rows, const Rows<T>& out) {
  auto* const flat = static_cast<uint64_t*>(positions);
  const auto [data, pitch, step, ahead] = out;
  Divisor divisors[kColumns] = {};
  for (int column = 0; column < kColumns; ++column) {
    if (axis + column > 0) divisors[column] = shapes.DivisorOf(axis + column);
  }
  uint64_t bits = 0;
  for (int64_t row = 0; row < rows; ++row) {
    T* const coordinates = data + row * pitch;
    PrefetchLine(AddressOf(coordinates) + ahead);
    uint64_t rest = flat[row];
    for (int column = kColumns - 1; column >= 0; --column) {
      const uint64_t quotient = column > 0 || axis > 0 ? divisors[column].Divide(rest) : 0;
      const uint64_t coordinate = rest - quotient * divisors[column].value;
      coordinates[column] = static_cast<T>(coordinate);
      bits |= coordinate;
      rest = quotient;
    }
    if (axis > 0) flat[row] = rest;
  }
  return sizeof(T) == 8 || bits <= std::numeric_limits<T>::max();
}

}  // namespace

template <typename T>
const Loops<T>& ScalarLoops() {
  static constexpr Loops<T> kLoops = {{Flatten<1>, Flatten<2>, Flatten<3>, Flatten<4>},
                                      {Unflatten<1>, Unflatten<2>, Unflatten<3>, Unflatten<4>}};
  return kLoops;
}

template const Loops<int32_t>& ScalarLoops();
template const Loops<int64_t>& ScalarLoops();

std::optional<Scalars> Scalars::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  if (p.dense_size == 0) return std::nullopt;
  return Scalars{PlanBlocks(p, 100 + 0.8 * p.in.elements + 1.6 * p.out.elements, machine, budget)};
}

bool Scalars::Run(const Problem& p, const Workspace& /*workspace*/) const {
  const Shapes shapes(p);
  return p.in.dtype == DT_INT32 ? ConvertInBlocks(p, shapes, ScalarLoops<int32_t>(), *this)
                                : ConvertInBlocks(p, shapes, ScalarLoops<int64_t>(), *this);
}

}  // namespace aicpu::lib_impl::sparse_reshape
