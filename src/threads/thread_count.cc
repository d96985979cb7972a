// The size of the library's pool.
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>

#include "aicpu/logging.h"
#include "aicpu/threads.h"
#include "base/text.h"
#include "platform/affinity.h"
#include "platform/cpu_quota.h"
#include "platform/setting.h"

namespace aicpu {
namespace {

std::optional<int> CountFromEnvironment(const char* variable) {
  const char* text = std::getenv(variable);
  if (text == nullptr || *text == '\0') return std::nullopt;
  const char* end = text + std::strlen(text);
  int count = 0;
  if (std::from_chars(text, end, count).ptr == end && count > 0) return count;
  WriteLog(LogLevel::kWarning, lib_impl::Text({variable, "=", text, " is ignored: it is not a positive number"}));
  return std::nullopt;
}

int DefaultThreadCount() {
  for (const char* variable : {"AICPU_NUM_THREADS", "MAX_COMPILE_CORE_NUMBER"}) {
    if (const std::optional<int> count = CountFromEnvironment(variable)) return *count;
  }
  const int cpus = lib_impl::ProcessAffinity().Count();
  return std::min(cpus, lib_impl::CpuQuota().value_or(cpus));
}

lib_impl::Setting<int, DefaultThreadCount> thread_count;

}  // namespace

int GetNumThreads() { return thread_count.Get(); }

void SetNumThreads(int count) {
  if (count > 0) {
    thread_count.Set(count);
  } else {
    thread_count.Reset();
  }
}

}  // namespace aicpu
