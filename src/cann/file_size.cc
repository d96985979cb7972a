#include "aicpu/cann/lib_impl/file_size.h"

#include <sys/stat.h>

namespace aicpu {

uint64_t CalFileSize(const std::string& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 ? status.st_size : 0;
}

}  // namespace aicpu
