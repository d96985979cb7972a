// The definition of RepeatInterleave.
#include <cstring>

#include "ops/repeat_interleave/strategies.h"

namespace aicpu::lib_impl::repeat_interleave {
namespace {

// Calls copy(to, from) for each slice of y, with the positions in bytes that it and its source have in row-major order.
template <typename CopySlice>
void ForEachCopy(const Problem& p, int64_t slice_bytes, const CopySlice& copy) {
  const int64_t period = p.period;
  const int64_t step = p.repeats.step();
  p.counts().Visit([&](const auto* counts) {
    for (int64_t to = 0, from = 0, position = 0, end = p.y.bytes; to < end; from += slice_bytes) {
      for (int64_t left = counts[position * step]; left > 0; --left, to += slice_bytes) {
        copy(to, from);
        asm("" : "+r"(left));  // runs are too short to repay a vectorized loop's set-up
      }
      if (++position == period) position = 0;
    }
  });
}

// A slice of a size that the compiler knows takes one move.
template <typename Bytes>
void RepeatDense(const Problem& p, Bytes bytes) {
  ForEachCopy(p, bytes, [x = p.x.as<char>(), y = p.y.as<char>(), bytes](int64_t to, int64_t from) {
    std::memcpy(y + to, x + from, bytes);
  });
}

[[gnu::noinline]] void RepeatViews(const Problem& p) {
  const LoopNest<1> x(p.x.dims, {&p.x});
  const LoopNest<1> y(p.y.dims, {&p.y});
  const int64_t width = p.y.width;
  ForEachCopy(p, p.slice_bytes, [&](int64_t to, int64_t from) {
    for (int64_t i = 0; i < p.slice_bytes / width; ++i) {
      std::memcpy(p.y.as<char>() + y.At(to / width + i)[0] * width, p.x.as<char>() + x.At(from / width + i)[0] * width,
                  width);
    }
  });
}

}  // namespace

std::optional<Plain> Plain::Propose(const Problem& p, const Machine& machine, const Budget& /*budget*/) {
  const double steps_per_copy = 8 % p.slice_bytes == 0 ? 2.5 : 10 + p.slice_bytes / 16.0;
  const double copying = p.x.dense() && p.y.dense() ? steps_per_copy * p.copies() : 30.0 * p.y.elements;
  const int64_t bytes = p.x.bytes + p.y.bytes;
  return Plain{{(8.0 * p.slices + copying) * machine.costs.step + machine.PassTime(bytes, bytes)}};
}

void Plain::Run(const Problem& p) {
  if (!p.x.dense() || !p.y.dense()) return RepeatViews(p);
  switch (p.slice_bytes) {  // clang-format off
    case 1:  return RepeatDense(p, std::integral_constant<int64_t, 1>());
    case 2:  return RepeatDense(p, std::integral_constant<int64_t, 2>());
    case 4:  return RepeatDense(p, std::integral_constant<int64_t, 4>());
    case 8:  return RepeatDense(p, std::integral_constant<int64_t, 8>());
    default: return RepeatDense(p, p.slice_bytes);
  }  // clang-format on
}

}  // namespace aicpu::lib_impl::repeat_interleave
