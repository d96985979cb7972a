// One call of each built-in op, of any size, whose right result is plain to see.
#pragma once

#include <array>
#include <cstdint>

#include "aicpu/threads.h"

namespace runtime_test {

constexpr int64_t kTiny = 8;
constexpr int64_t kLarge = 1 << 20;  // worth several threads

struct Sample {
  int64_t size;  // a multiple of 8
  aicpu::Executor* executor = nullptr;
  int64_t bad_value = 0;  // if far below 0, it replaces the last index or count
};

struct SampleCall {
  const char* op;
  bool (*is_right)(const Sample&);  // false if the call fails or its result is wrong
};

extern const std::array<SampleCall, 5> kSampleCalls;

bool AllOpsAreRight(const Sample& sample);

}  // namespace runtime_test
