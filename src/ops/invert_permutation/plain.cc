// The definition of InvertPermutation.
#include "ops/invert_permutation/place.h"

namespace aicpu::lib_impl::invert_permutation {

std::optional<Plain> Plain::Propose(const Problem& p, const Machine& machine, const Budget& /*budget*/) {
  // This loop branches on a load of each cell, so few of its cache misses overlap.
  const double access = 2 * AccessTime(p, machine, p.y.width);
  return Plain{{p.size() * (2.2 * machine.costs.step + access) + PassesTime(p, machine, 3)}};
}

bool Plain::Run(const Problem& p) {
  return VisitVectors(p, [&](auto x, auto y) {
    const int64_t n = p.size();
    for (int64_t i = 0; i < n; ++i) y[i] = kHole;
    for (int64_t i = 0; i < n; ++i) {
      const int64_t value = x[i];
      if (value < 0 || value >= n) {
        Refuse({p.x.DescribeAt(i), " is outside [0, ", n - 1, "], the range of a permutation of this length"});
      }
      if (y[value] != kHole) {
        Refuse({p.x.DescribeAt(i), " repeats x[", y[value], "], but a permutation holds each value once"});
      }
      y[value] = i;
    }
    return true;
  });
}

}  // namespace aicpu::lib_impl::invert_permutation
