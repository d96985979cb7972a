// Seeded, valid calls. The same seed gives the same call on every platform.
#pragma once

#include <random>

#include "support/value.h"

namespace aicpu::test {

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t Bits() { return engine_(); }
  int64_t Between(int64_t least, int64_t greatest) {
    return least + static_cast<int64_t>(Bits() % (static_cast<uint64_t>(greatest - least) + 1));
  }
  bool OneIn(int64_t n) { return Between(1, n) == 1; }
  // From 1 to `greatest`, with each power of two as likely as the next.
  int64_t Size(int64_t greatest);

  template <typename T>
  T Pick(const std::vector<T>& choices) {
    return choices[Bits() % choices.size()];
  }

  // `rank` dims whose product is at most `elements`.
  Dims Shape(int64_t rank, int64_t elements);
  // Floats are near 1, so that the order of a sum or product shows, with a few zeros, subnormals, infinities and NaNs.
  Value Values(DataType dtype, const Dims& dims);
  std::vector<int64_t> Permutation(int64_t n);

 private:
  std::mt19937_64 engine_;
};

enum class Pattern { kUniform, kDistinct, kRowConstant, kSorted };

struct ScatterShape {
  Dims data;
  Dims indices;
  int64_t axis;
  Pattern pattern = Pattern::kUniform;
  std::optional<Dims> updates = std::nullopt;
};

Case MakeScatter(Random& random, const ScatterShape& shape, DataType dtype, const std::string& reduction);
// Counts from 0 to `count`, or `count` for all.
Case MakeRepeat(Random& random, DataType dtype, const Dims& dims, std::optional<int64_t> axis, int64_t count,
                bool varying);
Case MakeReshape(Random& random, DataType dtype, int64_t rows, const Dims& from, const Dims& to);
// Values move no further than `reach`.
Case MakeInvert(Random& random, DataType dtype, int64_t n, int64_t reach = INT64_MAX);
// x reverses the axes of a tensor of these dims, and then has `rest` values that stay in place.
Case MakeTransposition(DataType dtype, const Dims& dims, int64_t rest);
Case MakeLinSpace(Random& random, DataType dtype, int64_t num);

// Any call of `op` with up to about `elements` elements in a tensor.
Case AnyCase(Random& random, const std::string& op, int64_t elements);

extern const std::vector<std::string> kOps, kReductions;

}  // namespace aicpu::test
