#include "sample_calls.h"

#include <algorithm>
#include <vector>

#include "aicpu/aicpu.h"

namespace runtime_test {
namespace {

using aicpu::KERNEL_STATUS_OK;
using aicpu::RunOp;
using Values = std::vector<int64_t>;
namespace ops = aicpu::ops;

template <typename Formula>
Values Generate(int64_t size, Formula formula) {
  Values values(size);
  for (int64_t i = 0; i < size; ++i) values[i] = formula(i);
  return values;
}

Values Count(int64_t size) {
  return Generate(size, [](int64_t i) { return i; });
}

Values Damage(Values values, const Sample& sample) {
  if (sample.bad_value != 0) values.back() = sample.bad_value;
  return values;
}

bool ReversesRows(const Sample& sample) {
  const Values dims = {sample.size / 8, 8};
  const Values data = Count(sample.size);
  const Values indices = Damage(Generate(sample.size, [](int64_t i) { return 7 - i % 8; }), sample);
  Values y(sample.size);
  return RunOp(ops::kScatterElements, {{data.data(), dims}, {indices.data(), dims}, {data.data(), dims}},
               {{y.data(), dims}}, {{ops::kAxis, 1}}, sample.executor) == KERNEL_STATUS_OK &&
         y == Generate(sample.size, [](int64_t i) { return i ^ 7; });
}

bool FoldsIntoRows(const Sample& sample) {
  const int64_t n = sample.size;
  const Values indices = Damage(Count(n), sample);
  const int64_t new_shape[] = {-1, 8};
  Values y(2 * n);
  int64_t y_shape[2];
  return RunOp(ops::kSparseReshape, {{indices.data(), {n, 1}}, {&n, {1}}, {new_shape, {2}}},
               {{y.data(), {n, 2}}, {y_shape, {2}}}, {}, sample.executor) == KERNEL_STATUS_OK &&
         y == Generate(2 * n, [](int64_t i) { return i % 2 == 0 ? i / 16 : i / 2 % 8; });
}

bool UndoesARotation(const Sample& sample) {
  const int64_t n = sample.size;
  const Values x = Damage(Generate(n, [&](int64_t i) { return i + 1 < n ? i + 1 : 0; }), sample);
  Values y(n);
  return RunOp(ops::kInvertPermutation, {{x.data(), {n}}}, {{y.data(), {n}}}, {}, sample.executor) ==
             KERNEL_STATUS_OK &&
         y == Generate(n, [&](int64_t i) { return i > 0 ? i - 1 : n - 1; });
}

bool RepeatsTwice(const Sample& sample) {
  const int64_t n = sample.size;
  const Values x = Count(n);
  const Values repeats = Damage(Values(n, 2), sample);
  Values y(2 * n);
  return RunOp(ops::kRepeatInterleave, {{x.data(), {n}}, {repeats.data(), {n}}}, {{y.data(), {2 * n}}}, {},
               sample.executor) == KERNEL_STATUS_OK &&
         y == Generate(2 * n, [](int64_t i) { return i / 2; });
}

bool CountsUp(const Sample& sample) {
  const int64_t start = 0;
  const int64_t stop = sample.size - 1;
  const Values num = Damage({sample.size}, sample);
  Values y(sample.size);
  return RunOp(ops::kLinSpace, {{&start, {}}, {&stop, {}}, {num.data(), {}}}, {{y.data(), {sample.size}}}, {},
               sample.executor) == KERNEL_STATUS_OK &&
         y == Count(sample.size);
}

}  // namespace

constexpr std::array<SampleCall, 5> kSampleCalls = {{{ops::kScatterElements, ReversesRows},
                                                     {ops::kSparseReshape, FoldsIntoRows},
                                                     {ops::kInvertPermutation, UndoesARotation},
                                                     {ops::kRepeatInterleave, RepeatsTwice},
                                                     {ops::kLinSpace, CountsUp}}};

bool AllOpsAreRight(const Sample& sample) {
  return std::all_of(kSampleCalls.begin(), kSampleCalls.end(), [&](auto& call) { return call.is_right(sample); });
}

}  // namespace runtime_test
