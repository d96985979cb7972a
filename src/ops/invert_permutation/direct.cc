#include <algorithm>
#include <cstring>

#include "ops/invert_permutation/place.h"
#include "ops/invert_permutation/strategies.h"
#include "simd/indices.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

// x as a matrix of `period` columns, in blocks. Those of the same columns follow each other, as their lines of y do.
template <typename T>
class Matrix {
 public:
  Matrix(const T* x, int64_t n, int64_t period)
      : x_(x),
        n_(n),
        period_(period),
        bands_(CeilDiv(n, kBandRows * period)),
        block_columns_(CeilDiv(period, CeilDiv(period, kMaxBlockColumns))) {}

  int64_t blocks() const { return bands_ * CeilDiv(period_, block_columns_); }

  // Goes down each column of a block, which fills a cache line of y at one go.
  bool Place(Shard blocks, T* y) const {
    const T* const x = x_;
    const int64_t n = n_, period = period_;
    for (int64_t block = blocks.begin; block < blocks.end; ++block) {
      const int64_t first = block / bands_ * block_columns_;
      const int64_t end = std::min(period, first + block_columns_);
      const int64_t top = block % bands_ * kBandRows * period;
      const int64_t bottom = std::min(n, top + kBandRows * period);
      for (int64_t column = first; column < end; ++column) {
        for (int64_t i = top + column; i < bottom; i += period) {
          const uint64_t target = x[i];
          if (target >= static_cast<uint64_t>(n)) return false;
          Store(y + target, i);
        }
      }
    }
    return true;
  }

 private:
  static constexpr int64_t kBandRows = kCacheLine / sizeof(T);
  static constexpr int64_t kMaxBlockColumns = 1024;  // their lines of y are still cached when the next band comes

  const T* x_;
  int64_t n_;
  int64_t period_;
  int64_t bands_;
  int64_t block_columns_;
};

template <typename T>
bool PlaceByColumns(const Matrix<T>& x, T* y, const Workers& team) {
  return team.AllShards(x.blocks(), 1, [&](Shard blocks) { return x.Place(blocks, y); });
}

}  // namespace

template <typename T>
bool InvertDirectly(const T* x, int64_t n, T* y, Landing landing, const Workers& team) {
  team.For(n, kGrain, [&](Shard shard) { std::memset(y + shard.begin, -1, shard.size() * sizeof(T)); });
  const auto in_order = [&](Shard shard) {
    return PlaceEach(x, shard, n, landing.far ? y : nullptr, [y](uint64_t target, int64_t i) { Store(y + target, i); });
  };
  return (landing.period > 0 ? PlaceByColumns(Matrix<T>(x, n, landing.period), y, team)
                             : team.AllShards(n, kGrain, in_order)) &&
         team.AllShards(n, kGrain, [&](Shard shard) { return AllInRange(y + shard.begin, shard.size(), 0, n); });
}

template bool InvertDirectly(const int32_t*, int64_t, int32_t*, Landing, const Workers&);
template bool InvertDirectly(const int64_t*, int64_t, int64_t*, Landing, const Workers&);

}  // namespace aicpu::lib_impl::invert_permutation
