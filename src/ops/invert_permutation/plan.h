#pragma once

#include "ops/partition.h"
#include "ops/planning.h"

namespace aicpu::lib_impl::invert_permutation {

// How the values land in y decides the order in which they are best placed.
struct Problem {
  int64_t count;
  int64_t width;
  bool scattered = false;  // by a few samples, neighbours in x land far apart
  int64_t period = 0;      // if not 0, x[i + period] lands beside x[i], as in a transposition
  bool dense_output = true;
};

enum class Strategy { kDirect, kStrided, kMarked, kCopies, kWindows };

inline constexpr int kMaxCopies = 3;  // merging more costs what they save

struct Plan : BasicPlan {
  Strategy strategy = Strategy::kDirect;
  bool fetch = false;  // each cell is fetched ahead of its store
  int64_t period = 0;
  Region marks;
  Region copies;
  PartitionPlan partition;
};

Plan MakePlan(const Problem& problem, const Machine& machine, const Budget& budget);

}  // namespace aicpu::lib_impl::invert_permutation
