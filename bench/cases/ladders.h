// A ladder is a case with one number left open, and the values of that number, which are its rungs.
#pragma once

#include <functional>

#include "case.h"

namespace aicpu::bench {

struct Ladder {
  std::string name;  // op/what varies/what stays/dtype
  Dims rungs;
  std::function<Case(int64_t rung)> case_at;
};

std::vector<Ladder> AllLadders();

}  // namespace aicpu::bench
