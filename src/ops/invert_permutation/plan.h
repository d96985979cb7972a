#pragma once

#include "ops/planning.h"

namespace aicpu::lib_impl::invert_permutation {

// By a few samples, where neighbours in x land in y.
enum class Spread {
  kNear,  // within the first-level cache
  kApart,
  kFar,  // each in a cache line of its own, over much of y or more than a core keeps
};

// How the values land in y decides the order in which they are best placed.
struct Problem {
  int64_t count;
  int64_t width;
  Spread spread = Spread::kNear;
  int64_t period = 0;  // if not 0, x[i + period] lands beside x[i], as in a transposition
  bool dense_output = true;
};

enum class Strategy { kDirect, kMarked, kCopies, kWindows };

inline constexpr int kMaxCopies = 3;  // merging more costs what they save

// The cells of a window of y, and the values of a segment of x: 16 bits number each.
inline constexpr int64_t kWindowCells = int64_t{1} << 16;

struct Plan : BasicPlan {
  Strategy strategy = Strategy::kDirect;
  bool prefetch = false;  // each cell is prefetched ahead of its store
  int64_t period = 0;
  Region marks;
  Region copies;  // of y, or of one window
  bool y_is_a_copy = false;
  // For each segment, its values in the order of their windows, and where each window's begin.
  Region entries;
  Region starts;
  Region fills;
};

Plan MakePlan(const Problem& problem, const Machine& machine, const Budget& budget);

}  // namespace aicpu::lib_impl::invert_permutation
