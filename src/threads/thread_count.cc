// The size of the library's pool.
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string_view>

#include "aicpu/logging.h"
#include "aicpu/threads.h"
#include "base/text.h"
#include "platform/affinity.h"
#include "platform/cpu_quota.h"
#include "platform/setting.h"
#include "threads/thread_pool.h"

namespace aicpu {
namespace {

// OpenMP allows spaces, and a list with a count for each level of nesting. Only the outermost applies here.
std::string_view OutermostCount(std::string_view list) {
  list = list.substr(0, list.find(','));
  list.remove_prefix(std::min(list.find_first_not_of(" \t"), list.size()));
  return list.substr(0, list.find_last_not_of(" \t") + 1);
}

std::optional<int> CountFromEnvironment(const char* variable, bool is_list = false) {
  const char* text = std::getenv(variable);
  if (text == nullptr || *text == '\0') return std::nullopt;
  const std::string_view digits = is_list ? OutermostCount(text) : text;
  const char* end = digits.data() + digits.size();
  int count = 0;
  if (std::from_chars(digits.data(), end, count).ptr == end && count > 0) return count;
  WriteLog(LogLevel::kWarning, lib_impl::Text({variable, "=", text, " is ignored: it is not a positive number"}));
  return std::nullopt;
}

int DefaultThreadCount() {
  if (const auto count = CountFromEnvironment("AICPU_NUM_THREADS")) return *count;
  if (const auto count = CountFromEnvironment("MAX_COMPILE_CORE_NUMBER")) return *count;
  if (const auto count = CountFromEnvironment("OMP_NUM_THREADS", /*is_list=*/true)) return *count;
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
  // The default is not known until its first use, which starts as many workers as it needs.
  lib_impl::RetireWorkers(std::max(count, 1) - 1);
}

}  // namespace aicpu
