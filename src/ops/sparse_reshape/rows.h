// The loops turn a block of rows into flat positions, and those into new rows. Two steps need r + s unrolled loops,
// where one would need r x s. Each loop takes a group of up to four columns, so any rank is a few passes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "base/arithmetic.h"
#include "simd/indices.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl::sparse_reshape {

// A block's rows and positions stay in the first-level cache.
inline constexpr int64_t kBlockColumnBytes = kKiB;
template <typename T>
inline constexpr int64_t kBlockRows = kBlockColumnBytes / sizeof(T);

inline constexpr int64_t kVectorRows = 16;   // whole vectors of any width
inline constexpr int64_t kGroupColumns = 4;  // the most that Highway interleaves

// The largest dense sizes for which arithmetic in these lanes is exact.
inline constexpr int64_t kMaxSizeInWords = INT32_MAX;
inline constexpr int64_t kMaxSizeInDoubles = int64_t{1} << 49;

// Divides by multiplying: for n < 2^63, n / divisor is the high word of 2n * multiplier, shifted right.
struct Divisor {
  Divisor() = default;
  explicit Divisor(uint64_t divisor)
      : value(divisor),
        shift(CeilLog2(divisor)),
        multiplier(static_cast<uint64_t>(((Uint128{1} << (63 + shift)) - 1) / divisor) + 1) {}

  uint64_t Divide(uint64_t n) const { return static_cast<uint64_t>(Uint128{2 * n} * multiplier >> 64) >> shift; }

  // The same for n < 2^31, in 32-bit words.
  uint32_t NarrowMultiplier() const { return static_cast<uint32_t>((multiplier - 1) >> 32) + 1; }

  uint64_t value;
  int shift;
  uint64_t multiplier;
};

struct ColumnCycle;

// Two shapes of one size, which is not 0.
class Reshape {
 public:
  Reshape(Indices old_dims, int64_t old_rank, Indices new_dims, int64_t new_rank)
      : from(old_dims), from_rank(old_rank), to(new_dims), to_rank(new_rank) {
    for (int64_t axis = 1; axis < to_rank && axis < kKeptDivisors; ++axis) divisors_[axis] = Divisor(to[axis]);
  }

  // Of any new dim but the first.
  Divisor DivisorOf(int64_t axis) const { return axis < kKeptDivisors ? divisors_[axis] : Divisor(to[axis]); }

  Indices from;
  int64_t from_rank;
  Indices to;
  int64_t to_rank;
  const ColumnCycle* cycle = nullptr;  // for dense new rows of more than one group

 private:
  static constexpr int64_t kKeptDivisors = 32;

  Divisor divisors_[kKeptDivisors];
};

// Coordinates, with any strides.
template <typename T>
struct Rows {
  Rows From(int64_t row, int64_t column = 0) const { return {data + row * pitch + column * step, pitch, step, ahead}; }

  T* data;
  int64_t pitch;
  int64_t step = 1;
  int64_t ahead = kReadAhead;  // how far to prefetch; 0 in a buffer
};

// One arithmetic's loops, by the number of columns less one. Those lie side by side, and the first is `axis`. The
// positions, in a form of the arithmetic's own, count the cells of the dims that have been flattened and not yet
// unflattened. False if a coordinate is outside its dim, or a result does not fit in T.
template <typename T>
struct Loops {
  bool (*flatten[kGroupColumns])(const Reshape&, int64_t axis, const Rows<const T>& in, int64_t rows, void* positions);
  bool (*unflatten[kGroupColumns])(const Reshape&, int64_t axis, void* positions, int64_t rows, const Rows<T>& out);
  void (*unflatten_in_cycle)(const ColumnCycle&, const void* positions, int64_t rows, const Rows<T>& out) = nullptr;
};

template <typename T>
const Loops<T>& ScalarLoops();
// For a multiple of kVectorRows, a size up to kMaxSizeInDoubles, and new dims whose coordinates all fit in T.
template <typename T>
const Loops<T>& VectorLoops(int64_t size);

// For up to kBlockRows rows.
template <typename T>
[[gnu::always_inline]] inline bool Convert(const Loops<T>& loops, const Reshape& reshape, const Rows<const T>& in,
                                           int64_t rows, const Rows<T>& out) {
  alignas(kCacheLine) char positions[kBlockRows<T> * sizeof(uint64_t)];
  if (reshape.from_rank == 0) std::memset(positions, 0, sizeof(positions));
  for (int64_t axis = 0, columns = 0; axis < reshape.from_rank; axis += columns) {
    columns = in.step == 1 ? std::min(kGroupColumns, reshape.from_rank - axis) : 1;
    if (!loops.flatten[columns - 1](reshape, axis, in.From(0, axis), rows, positions)) return false;
  }
  if (reshape.cycle != nullptr && loops.unflatten_in_cycle != nullptr) {
    loops.unflatten_in_cycle(*reshape.cycle, positions, rows, out);
    return true;
  }
  for (int64_t axis = reshape.to_rank; axis > 0;) {
    const int64_t columns = out.step == 1 ? std::min(kGroupColumns, axis) : 1;
    axis -= columns;
    if (!loops.unflatten[columns - 1](reshape, axis, positions, rows, out.From(0, axis))) return false;
  }
  return true;
}

}  // namespace aicpu::lib_impl::sparse_reshape
