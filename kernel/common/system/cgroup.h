// The limits that a container or a job scheduler puts on this process, under cgroup v1 or v2.
#pragma once

#include <string>

namespace gnn {

// Each is the tightest limit of the process's group and its ancestors, or infinity. `root` goes before /proc and /sys.
double CgroupCores(const std::string &root = "");
double CgroupBytes(const std::string &root = "");

}  // namespace gnn
