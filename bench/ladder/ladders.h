// A ladder is a call with one number left open, and the values of that number, which are its rungs.
#pragma once

#include <functional>

#include "calls.h"

namespace aicpu::ladder {

struct Ladder {
  std::string name;  // op/what varies/what stays/dtype
  Dims rungs;
  std::function<Call(int64_t rung)> call;
};

std::vector<Ladder> AllLadders();

}  // namespace aicpu::ladder
