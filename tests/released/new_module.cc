// The linker merges inline functions of one name, so the two kinds of tensor must not share any.
#include "aicpu/run_op.h"

bool ReversesWithStrides() {
  const float x[] = {1, 2};
  const int64_t twice = 2;
  std::vector<float> y(4);
  return aicpu::RunOp("RepeatInterleave", {{&x[1], {2}, {-1}}, {&twice, {}}}, {{y.data(), {4}}}) == 0 &&
         y == std::vector<float>{2, 2, 1, 1};
}
