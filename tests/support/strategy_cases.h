// Calls sized and shaped to reach each strategy, with threads.
#pragma once

#include <functional>

#include "support/generators.h"

namespace aicpu::test {

struct StrategyCase {
  std::string name;  // op_strategy_whatever, with _ for - in the strategy
  std::string op;
  std::string strategy;
  bool large;    // takes megabytes
  bool stepped;  // only tensors with strides take it
  std::function<Case(Random&)> make;
};

const std::vector<StrategyCase>& StrategyCases();

}  // namespace aicpu::test
