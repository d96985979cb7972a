// Shapes, and how a tensor lies in memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace aicpu::bench {

using Dims = std::vector<int64_t>;

int64_t Product(const Dims& dims);
// As "[2, 3]".
std::string ToString(const Dims& dims);

// A shape seen as [outer, length, inner], where `length` is the dim on one axis.
struct AroundAxis {
  AroundAxis(const Dims& dims, int64_t axis);

  int64_t outer;
  int64_t length;
  int64_t inner;
};

// A view of a dense parent tensor. Dims are numbered as the view has them, and an empty part changes nothing.
struct Layout {
  bool IsDense() const { return expand.empty() && step.empty() && within.empty() && order.empty(); }
  // Returns `dims` with 1 for each dim that is expanded.
  Dims Stored(Dims dims) const;
  Dims Parent(const Dims& dims) const;
  Dims Strides(const Dims& dims) const;
  std::string Describe(const Dims& dims) const;

  Dims expand;  // the dims of stride 0
  Dims step;    // for each dim; positive, as PyTorch has no other
  Dims within;  // the parent's dims, of which the view takes the start
  Dims order;   // the dims in memory, outermost first
};

}  // namespace aicpu::bench
