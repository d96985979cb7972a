// The programs in this folder share one main function, which reads their options.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "call.h"

namespace aicpu::bench {

struct Options : Selection {
  bool brief = false;
  std::string against;
};

// Each program defines this, and returns its exit status.
int RunTool(const Options& options);

}  // namespace aicpu::bench
