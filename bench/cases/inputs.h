// Makes the tensors of a case, from seeded data.
#pragma once

#include "array.h"
#include "case.h"

namespace aicpu::bench {

struct Tensors {
  const char* op;  // as the library names it
  std::vector<Array> inputs;
  std::vector<Array> outputs;  // in place, the first shares the memory of the first input
};

Tensors MakeTensors(const Case& c);

}  // namespace aicpu::bench
