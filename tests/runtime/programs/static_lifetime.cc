// Runs threaded ops and reads an error before main and after it, when the library's own statics might not be alive.
#include <cstdlib>
#include <string>

#include "aicpu/aicpu.h"
#include "sample_calls.h"

namespace {

void UseTheLibrary() {
  aicpu::SetNumThreads(3);
  if (!runtime_test::AllOpsAreRight({runtime_test::kLarge})) std::abort();
  if (aicpu::RunOp("Missing", {}, {}) != aicpu::KERNEL_STATUS_INNER_ERROR) std::abort();
  if (aicpu::LastErrorMessage().find("Missing: unknown op") != 0) std::abort();
}

// Made before the library is first used, and so destroyed after anything that the library made then.
const struct UseAtExit {
  ~UseAtExit() { UseTheLibrary(); }
} use_at_exit;

const struct UseAtStart {
  UseAtStart() { UseTheLibrary(); }
} use_at_start;

}  // namespace

int main() {}
