// A module that brings the library into a program that does not link it.
#include "aicpu/aicpu.h"
#include "sample_calls.h"

extern "C" bool RunThreadedOps() {
  aicpu::SetNumThreads(3);
  return runtime_test::AllOpsAreRight({runtime_test::kLarge / 4});
}
