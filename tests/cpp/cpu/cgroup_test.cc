#include "kernel/common/system/cgroup.h"

#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>

#include "tests/cpp/primitives/trial.h"

namespace gnn::test {
namespace {

// read(root), for a process in `groups` on a machine with `files` under /sys/fs/cgroup.
double ReadFrom(double (*read)(const std::string &), const std::string &groups,
                const std::map<std::string, std::string> &files) {
  const auto root = std::filesystem::temp_directory_path() / ("cgroup_test_" + std::to_string(getpid()));
  const auto write = [](const std::filesystem::path &path, const std::string &text) {
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << "\n";
  };
  write(root / "proc/self/cgroup", groups);
  for (const auto &[name, text] : files) write(root / "sys/fs/cgroup" / name, text);
  const double limit = read(root);
  std::filesystem::remove_all(root);
  return limit;
}

}  // namespace

KERNEL_TEST(CgroupV1, 1) {
  const std::string groups = "5:cpuset:/other\n4:memory:/job/step\n3:cpu,cpuacct:/job/step";
  const std::map<std::string, std::string> files{
      {"cpu/job/cpu.cfs_quota_us", "150000"},       {"cpu/job/cpu.cfs_period_us", "100000"},
      {"cpu/job/step/cpu.cfs_quota_us", "-1"},      {"cpu/job/step/cpu.cfs_period_us", "100000"},
      {"cpu/other/cpu.cfs_quota_us", "1000"},       {"cpu/other/cpu.cfs_period_us", "100000"},
      {"memory/memory.limit_in_bytes", "99999999"}, {"memory/job/step/memory.limit_in_bytes", "4096"}};
  Require(ReadFrom(CgroupCores, groups, files) == 1.5, "an ancestor's quota");
  Require(ReadFrom(CgroupBytes, groups, files) == 4096, "the group's own memory limit");
  Require(ReadFrom(CgroupCores, "3:cpu:/docker/unmounted",
                   {{"cpu/cpu.cfs_quota_us", "300000"}, {"cpu/cpu.cfs_period_us", "100000"}}) == 3,
          "a container, whose group is mounted as the root");
}

KERNEL_TEST(CgroupV2, 1) {
  Require(ReadFrom(CgroupCores, "0::/", {{"cpu.max", "200000 100000"}}) == 2, "a container");
  Require(ReadFrom(CgroupCores, "0::/a/b", {{"a/cpu.max", "50000 100000"}, {"a/b/cpu.max", "max 100000"}}) == 0.5,
          "an ancestor's quota");
  Require(ReadFrom(CgroupBytes, "0::/a/b", {{"a/memory.max", "max"}, {"a/b/memory.max", "8192"}}) == 8192, "memory");
  Require(std::isinf(ReadFrom(CgroupCores, "0::/", {{"cpu.max", "max 100000"}})), "no quota");
  Require(std::isinf(ReadFrom(CgroupBytes, "", {})), "no cgroups");
}

}  // namespace gnn::test
