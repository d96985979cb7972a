// Succeeds if both kernels, both protos and both rules are registered.
#include <aicpu/aicpu.h>

int main() {
  int sum = 0;
  int total = 0;
  std::vector<aicpu::TensorSpec> specs;
  const bool ran = aicpu::RunOp("Sum", {}, {{&sum, {1}}}) == 0 && aicpu::RunOp("Total", {}, {{&total, {1}}}) == 0 &&
                   aicpu::InferOp("Sum", {}, {}, &specs) == 0;
  return ran && sum == 1111 && total == 2111 && specs[0].dtype == aicpu::DT_INT32 && specs[0].dims.size() == 1 ? 0 : 1;
}
