// Tests describe an accelerator with these. No rule here can ask for it.
#pragma once

#include "aicpu/cann/lib_impl/standard_headers.h"

namespace fe {

struct PlatformInfo {
  struct {
    uint32_t ai_core_cnt = 0;
  } soc_info;
  struct {
    std::string short_soc_version;
  } str_info;
};

struct OptionalInfo {
  std::string soc_version;
};

class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance() {
    static PlatformInfoManager instance;
    return instance;
  }

  void SetOptionalCompilationInfo(const OptionalInfo& info) { opti_compilation_info_ = info; }

  std::map<std::string, PlatformInfo> platform_info_map_;
  OptionalInfo opti_compilation_info_;
};

}  // namespace fe
