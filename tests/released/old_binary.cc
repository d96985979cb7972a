// Compiled against the frozen headers, and run on today's library, beside a module that has today's.
#include <cstdio>

#include "aicpu/run_op.h"

static_assert(sizeof(aicpu::InputTensor) == 40, "these must be the frozen headers");

bool ReversesWithStrides();

namespace {

class InOrder : public aicpu::Executor {
 public:
  int NumThreads() const override { return 3; }
  void Run(int tasks, const std::function<void(int)>& task) override {
    for (int i = 0; i < tasks; ++i, ++ran) task(i);
  }

  int ran = 0;
};

bool Scatters() {
  const float data[] = {1, 2, 3, 4}, updates[] = {10, 20};
  const int64_t indices[] = {1, 0};
  std::vector<float> y(4);
  return aicpu::RunOp("ScatterElements", {{data, {2, 2}}, {indices, {2, 1}}, {updates, {2, 1}}}, {{y.data(), {2, 2}}},
                      {{"axis", 1}, {"reduction", "add"}, {"T", aicpu::DT_FLOAT}, {"list", {1, 2}}}) == 0 &&
         y == std::vector<float>{1, 12, 23, 4};
}

bool InfersAndWritesTwoOutputs() {
  const int32_t row[] = {1, 2}, shape[] = {2, 3}, new_shape[] = {3, 1, -1};
  const std::vector<aicpu::InputTensor> inputs = {{row, {1, 2}}, {shape, {2}}, {new_shape, {3}}};
  std::vector<aicpu::TensorSpec> specs;
  std::vector<int32_t> new_row(3), resolved(3);
  return aicpu::InferOp("SparseReshape", inputs, {}, &specs) == 0 && specs.at(1).dtype == aicpu::DT_INT32 &&
         aicpu::RunOp("SparseReshape", inputs, {{new_row.data(), specs[0].dims}, {resolved.data(), specs[1].dims}}) ==
             0 &&
         new_row == std::vector{2, 0, 1} && resolved == std::vector{3, 1, 2};
}

bool UsesItsExecutor() {
  const int64_t start = 0, num = 200001, stop = num - 1;
  std::vector<int64_t> y(num);
  InOrder executor;
  return aicpu::RunOp("LinSpace", {{&start, {}}, {&stop, {}}, {&num, {}}}, {{y.data(), {num}}}, {}, &executor) == 0 &&
         executor.ran > 0 && y[123456] == 123456;
}

}  // namespace

int main() {
  const bool passed[] = {Scatters(), InfersAndWritesTwoOutputs(), UsesItsExecutor(), ReversesWithStrides()};
  std::printf("%d %d %d %d\n", passed[0], passed[1], passed[2], passed[3]);
  return passed[0] && passed[1] && passed[2] && passed[3] ? 0 : 1;
}
