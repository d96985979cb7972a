#pragma once

#include <optional>
#include <string>

namespace aicpu::lib_impl {

// How many CPUs this process's cgroups allow it, rounded up; nothing if they set no limit. Handles cgroup v1 and v2.
// `root` is put before every path that is read.
std::optional<int> CpuQuota(const std::string& root = "");

}  // namespace aicpu::lib_impl
