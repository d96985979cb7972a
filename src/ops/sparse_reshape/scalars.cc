// One row at a time, in 64 bits: any size and any rank.
#include <array>
#include <limits>
#include <utility>

#include "ops/sparse_reshape/rows.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl::sparse_reshape {
namespace {

constexpr int kAnyRank = 0;

template <typename T, int kRank>
bool Flatten(const Reshape& reshape, const T* in, int64_t rows, uint64_t* flat) {
  const int64_t rank = kRank == kAnyRank ? reshape.from_rank : kRank;
  std::array<uint64_t, kRank> dims;
  for (int axis = 0; axis < kRank; ++axis) dims[axis] = reshape.from[axis];
  for (int64_t row = 0; row < rows; ++row, in += rank) {
    PrefetchLine(AddressOf(in) + kReadAhead);
    uint64_t position = 0;
    for (int64_t axis = 0; axis < rank; ++axis) {
      const uint64_t dim = kRank == kAnyRank ? reshape.from[axis] : dims[axis];
      const auto coordinate = static_cast<uint64_t>(in[axis]);
      if (coordinate >= dim) return false;
      position = position * dim + coordinate;
    }
    flat[row] = position;
  }
  return true;
}

template <typename T, int kRank>
bool Unflatten(const Reshape& reshape, const uint64_t* flat, int64_t rows, T* out) {
  const int64_t rank = kRank == kAnyRank ? reshape.to_rank : kRank;
  std::array<Divisor, kRank> divisors;
  for (int axis = 1; axis < kRank; ++axis) divisors[axis] = reshape.divisors[axis];
  uint64_t bits = 0;
  for (int64_t row = 0; row < rows && rank > 0; ++row, out += rank) {
    uint64_t rest = flat[row];
    for (int64_t axis = rank - 1; axis > 0; --axis) {
      const uint64_t dim = kRank == kAnyRank ? reshape.to[axis] : divisors[axis].value;
      const uint64_t quotient = kRank == kAnyRank ? rest / dim : divisors[axis].Divide(rest);
      const uint64_t coordinate = rest - quotient * dim;
      out[axis] = static_cast<T>(coordinate);
      bits |= coordinate;
      rest = quotient;
    }
    out[0] = static_cast<T>(rest);
    bits |= rest;
  }
  return sizeof(T) == 8 || bits <= std::numeric_limits<T>::max();
}

template <typename T, int... kRanks>
bool Convert(const Reshape& reshape, const T* in, int64_t rows, T* out,
             std::integer_sequence<int, kRanks...> /*ranks*/) {
  static constexpr std::array kFlatten = {Flatten<T, kRanks>...};
  static constexpr std::array kUnflatten = {Unflatten<T, kRanks>...};
  const auto loop_for = [](int64_t rank) { return rank <= kMaxUnrolledRank ? rank : kAnyRank; };
  uint64_t flat[kBlockRows];
  return kFlatten[loop_for(reshape.from_rank)](reshape, in, rows, flat) &&
         kUnflatten[loop_for(reshape.to_rank)](reshape, flat, rows, out);
}

using Ranks = std::make_integer_sequence<int, kMaxUnrolledRank + 1>;

}  // namespace

bool ConvertRows(const Reshape& reshape, const int32_t* in, int64_t rows, int32_t* out) {
  return Convert(reshape, in, rows, out, Ranks());
}

bool ConvertRows(const Reshape& reshape, const int64_t* in, int64_t rows, int64_t* out) {
  return Convert(reshape, in, rows, out, Ranks());
}

}  // namespace aicpu::lib_impl::sparse_reshape
