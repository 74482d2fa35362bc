#include "kernel/common/system/cgroup.h"

#include <algorithm>
#include <fstream>
#include <limits>

namespace gnn {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

// The least limit_in(folder) from the process's group up to the mount, which is where a container finds its own group.
// `controller` is empty for v2.
template <class LimitIn>
double Tightest(const std::string &root, const std::string &controller, LimitIn limit_in) {
  std::ifstream groups(root + "/proc/self/cgroup");
  std::string path;
  for (std::string id, controllers, group;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    if (("," + controllers + ",").find("," + controller + ",") != std::string::npos) path = group;
  }
  const std::string mount = root + "/sys/fs/cgroup/" + controller;
  double limit = limit_in(mount + "/");
  for (; path.size() > 1 && path[0] == '/'; path.erase(path.rfind('/'))) {
    limit = std::min(limit, limit_in(mount + path + "/"));
  }
  return limit;
}

// No limit is written as "max" or as -1.
template <class File>
double Read(File &&file) {
  double value = 0;
  return file >> value && value > 0 ? value : kNoLimit;
}

double Share(double quota, double period) { return period == kNoLimit ? kNoLimit : quota / period; }

}  // namespace

double CgroupCores(const std::string &root) {
  const auto v1 = [](const std::string &folder) {
    return Share(Read(std::ifstream(folder + "cpu.cfs_quota_us")), Read(std::ifstream(folder + "cpu.cfs_period_us")));
  };
  const auto v2 = [](const std::string &folder) {
    std::ifstream file(folder + "cpu.max");
    const double quota = Read(file);
    return Share(quota, Read(file));
  };
  return std::min(Tightest(root, "cpu", v1), Tightest(root, "", v2));
}

double CgroupBytes(const std::string &root) {
  const auto in = [](const char *name) {
    return [name](const std::string &folder) { return Read(std::ifstream(folder + name)); };
  };
  return std::min(Tightest(root, "memory", in("memory.limit_in_bytes")), Tightest(root, "", in("memory.max")));
}

}  // namespace gnn
