#include "platform/cpu_quota.h"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <fstream>
#include <sstream>

namespace aicpu::lib_impl {
namespace {

struct Hierarchy {
  bool v2;
  std::string top;  // the group that the mount point shows
  std::string mount_point;
};

bool ListsCpu(const std::string& controllers) { return ("," + controllers + ",").find(",cpu,") != std::string::npos; }

// A line of mountinfo is: id parent device top mount-point options... - type source controllers
std::optional<Hierarchy> ParseMount(const std::string& line) {
  std::istringstream fields(line);
  std::string field, top, mount_point, type, controllers;
  fields >> field >> field >> field >> top >> mount_point;
  while (fields >> field && field != "-") continue;
  fields >> type >> field >> controllers;
  if (type != "cgroup2" && !(type == "cgroup" && ListsCpu(controllers))) return std::nullopt;
  return Hierarchy{type == "cgroup2", top == "/" ? "" : top, mount_point};
}

// The process's group, relative to the mount point. A line of /proc/self/cgroup is: id:controllers:path
std::string OwnGroup(const std::string& root, const Hierarchy& hierarchy) {
  std::ifstream groups(root + "/proc/self/cgroup");
  std::string id, controllers, path;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path)) {
    const bool in_hierarchy = hierarchy.v2 ? controllers.empty() : ListsCpu(controllers);
    if (in_hierarchy && (path + "/").rfind(hierarchy.top + "/", 0) == 0) return path.substr(hierarchy.top.size());
  }
  return "";
}

std::optional<int> QuotaOfGroup(const std::string& directory, bool v2) {
  int64_t quota = 0;  // "max" does not parse, which leaves 0; v1 writes -1
  int64_t period = 0;
  if (v2) {
    std::ifstream(directory + "/cpu.max") >> quota >> period;
  } else {
    std::ifstream(directory + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(directory + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<int64_t>((quota - 1) / period + 1, INT_MAX));
}

}  // namespace

std::optional<int> CpuQuota(const std::string& root) {
  std::optional<int> least;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const std::optional<Hierarchy> hierarchy = ParseMount(line);
    if (!hierarchy) continue;
    const std::string top = root + hierarchy->mount_point;
    // An ancestor's limit binds too.
    for (std::string group = OwnGroup(root, *hierarchy);; group.erase(group.rfind('/'))) {
      const std::optional<int> quota = QuotaOfGroup(top + group, hierarchy->v2);
      if (quota && (!least || *quota < *least)) least = quota;
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace aicpu::lib_impl
