#include "platform/cpu_quota.h"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <fstream>
#include <map>
#include <sstream>

namespace aicpu::lib_impl {
namespace {

struct Hierarchy {
  bool v2;
  std::string top;  // the group that the mount point shows
};

bool ListsCpu(const std::string& controllers) { return ("," + controllers + ",").find(",cpu,") != std::string::npos; }

// The kernel writes a space, tab, newline or backslash in a mount's paths as a backslash and three octal digits.
std::string Unescape(std::string path) {
  for (size_t at = path.find('\\'); at != std::string::npos; at = path.find('\\', at + 1)) {
    const std::string digits = path.substr(at + 1, 3);
    if (digits.size() < 3 || digits.find_first_not_of("01234567") != std::string::npos) continue;
    path.replace(at, 4, 1, static_cast<char>(std::stoi(digits, nullptr, 8)));
  }
  return path;
}

// The CPU hierarchies, by mount point. A line of mountinfo is:
// id parent device top mount-point options... - type source controllers
std::map<std::string, Hierarchy> MountedHierarchies(const std::string& root) {
  std::map<std::string, Hierarchy> mounted;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    std::istringstream fields(line);
    std::string field, top, mount_point, type, controllers;
    fields >> field >> field >> field >> top >> mount_point;
    while (fields >> field && field != "-") continue;
    fields >> type >> field >> controllers;
    if (type != "cgroup2" && !(type == "cgroup" && ListsCpu(controllers))) continue;
    // A later mount hides an earlier one in the same place.
    mounted[Unescape(mount_point)] = {type == "cgroup2", top == "/" ? "" : Unescape(top)};
  }
  return mounted;
}

bool IsUnder(const std::string& path, const std::string& top) { return (path + "/").rfind(top + "/", 0) == 0; }

// The process's group, relative to the mount point; nothing if the mount does not show it. A line of /proc/self/cgroup
// is id:controllers:path, and a path outside the process's cgroup namespace begins with "/..".
std::optional<std::string> OwnGroup(const std::string& root, const Hierarchy& hierarchy) {
  std::ifstream groups(root + "/proc/self/cgroup");
  std::string id, controllers, path;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path)) {
    const bool in_hierarchy = hierarchy.v2 ? controllers.empty() : ListsCpu(controllers);
    if (in_hierarchy && IsUnder(path, hierarchy.top) && !IsUnder(path, hierarchy.top + "/..")) {
      return path.substr(hierarchy.top.size());
    }
  }
  return std::nullopt;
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
  for (const auto& [mount_point, hierarchy] : MountedHierarchies(root)) {
    const std::optional<std::string> own = OwnGroup(root, hierarchy);
    if (!own) continue;
    const std::string top = root + mount_point;
    // An ancestor's limit binds too.
    for (std::string group = *own;; group.erase(group.rfind('/'))) {
      const std::optional<int> quota = QuotaOfGroup(top + group, hierarchy.v2);
      if (quota && (!least || *quota < *least)) least = quota;
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace aicpu::lib_impl
