// The loops turn a block of rows into flat positions, and those into new rows. Two steps need r + s unrolled loops,
// where one would need r x s.
#pragma once

#include <cstdint>

#include "base/arithmetic.h"
#include "simd/indices.h"

namespace aicpu::lib_impl::sparse_reshape {

inline constexpr int64_t kBlockRows = 128;  // a block's rows and positions stay in the first-level cache

inline constexpr int kMaxUnrolledRank = 8;
inline constexpr int kMaxVectorRank = 4;  // the most that Highway interleaves

// The largest dense size for which the vector arithmetic on T is exact.
template <typename T>
inline constexpr int64_t kMaxVectorSize = sizeof(T) == 4 ? INT32_MAX : int64_t{1} << 49;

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

// Two shapes of one size, which is not 0.
struct Reshape {
  Reshape(Indices old_dims, int64_t old_rank, Indices new_dims, int64_t new_rank)
      : from(old_dims), from_rank(old_rank), to(new_dims), to_rank(new_rank) {
    for (int64_t axis = 1; axis < to_rank && axis < kMaxUnrolledRank; ++axis) divisors[axis] = Divisor(to[axis]);
  }

  Indices from;
  int64_t from_rank;
  Indices to;
  int64_t to_rank;
  Divisor divisors[kMaxUnrolledRank];  // of each new dim but the first
};

// Each converts up to kBlockRows rows. False if a coordinate is outside its dim, or a result does not fit its type.
bool ConvertRows(const Reshape& reshape, const int32_t* in, int64_t rows, int32_t* out);
bool ConvertRows(const Reshape& reshape, const int64_t* in, int64_t rows, int64_t* out);
// For a size up to kMaxVectorSize, ranks from 1 to kMaxVectorRank, and exactly kBlockRows rows.
bool ConvertBlockInVectors(const Reshape& reshape, const int32_t* in, int32_t* out);
bool ConvertBlockInVectors(const Reshape& reshape, const int64_t* in, int64_t* out);

}  // namespace aicpu::lib_impl::sparse_reshape
