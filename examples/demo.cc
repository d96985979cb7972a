// Runs each of the five ops by name, and then shows what bad input gets.
#include <aicpu/aicpu.h>

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <vector>

namespace {

void Check(uint32_t status) {
  if (status == aicpu::KERNEL_STATUS_OK) return;
  std::cerr << aicpu::LastErrorMessage() << '\n';
  std::exit(EXIT_FAILURE);
}

template <typename Values>
void Show(const char* call, const Values& values) {
  std::cout << call << "\n ";
  for (const auto& value : values) std::cout << ' ' << value;
  std::cout << '\n';
}

void ScatterElements() {
  const float data[] = {1, 2, 3, 4};
  const int64_t indices[] = {1, 3, 1};
  const float updates[] = {10, 20, 30};
  float y[4];
  Check(aicpu::RunOp("ScatterElements", {{data, {4}}, {indices, {3}}, {updates, {3}}}, {{y, {4}}},
                     {{"axis", 0}, {"reduction", "add"}}));
  Show("ScatterElements: add [10, 20, 30] to [1, 2, 3, 4] at [1, 3, 1]", y);
}

void SparseReshape() {
  const int64_t indices[] = {0, 2, 1, 2};
  const int64_t shape[] = {2, 3};
  const int64_t new_shape[] = {3, -1};
  int64_t y_indices[4];
  int64_t y_shape[2];
  Check(aicpu::RunOp("SparseReshape", {{indices, {2, 2}}, {shape, {2}}, {new_shape, {2}}},
                     {{y_indices, {2, 2}}, {y_shape, {2}}}));
  Show("SparseReshape: cells (0, 2) and (1, 2), from shape [2, 3] to [3, -1]", y_indices);
}

void InvertPermutation() {
  const int32_t x[] = {3, 4, 0, 2, 1};
  int32_t y[5];
  Check(aicpu::RunOp("InvertPermutation", {{x, {5}}}, {{y, {5}}}));
  Show("InvertPermutation: [3, 4, 0, 2, 1]", y);
}

// The result's length depends on the counts, so inference says how much to allocate.
void RepeatInterleave() {
  const int32_t x[] = {7, 8, 9};
  const int64_t repeats[] = {2, 0, 3};
  const std::vector<aicpu::InputTensor> inputs = {{x, {3}}, {repeats, {3}}};
  std::vector<aicpu::TensorSpec> outputs;
  Check(aicpu::InferOp("RepeatInterleave", inputs, {}, &outputs));
  std::vector<int32_t> y(outputs[0].dims[0]);
  Check(aicpu::RunOp("RepeatInterleave", inputs, {{y.data(), outputs[0].dims}}));
  Show("RepeatInterleave: [7, 8, 9] by [2, 0, 3]", y);
}

void LinSpace() {
  const double start = 0;
  const double stop = 1;
  const int64_t num = 5;
  double output[num];
  Check(aicpu::RunOp("LinSpace", {{&start, {}}, {&stop, {}}, {&num, {}}}, {{output, {num}}}));
  Show("LinSpace: 5 values from 0 to 1", output);
}

void BadInput() {
  const int32_t x[] = {0, 5, 1};
  int32_t y[3];
  const uint32_t status = aicpu::RunOp("InvertPermutation", {{x, {3}}}, {{y, {3}}});
  std::cout << "Bad input: InvertPermutation of [0, 5, 1]\n  status " << status << ", " << aicpu::LastErrorMessage()
            << '\n';
}

}  // namespace

int main() {
  ScatterElements();
  SparseReshape();
  InvertPermutation();
  RepeatInterleave();
  LinSpace();
  BadInput();
}
