#include "aicpu/cann/lib_impl/system.h"

#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace aicpu {

int64_t GetMaxCompilerCoreNum() {
  const char* text = std::getenv("MAX_COMPILE_CORE_NUMBER");
  if (text == nullptr) return 1;
  char* end = nullptr;
  const int64_t wanted = std::strtoll(text, &end, 10);
  const int64_t processors = std::max(std::thread::hardware_concurrency(), 1U);
  return *end == '\0' ? std::clamp<int64_t>(wanted, 1, processors) : 1;
}

uint64_t CalFileSize(const std::string& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 ? status.st_size : 0;
}

}  // namespace aicpu
