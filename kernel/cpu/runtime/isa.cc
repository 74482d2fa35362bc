#include "kernel/cpu/runtime/isa.h"

#include <cstdlib>

#include "kernel/common/error.h"

namespace gnn::cpu {
namespace {

// Those that were built and that this CPU runs. The features are the compiler flags of cmake/CpuKernels.cmake; every
// CPU with AVX2 and FMA has F16C.
std::vector<Isa> Supported() {
  std::vector<Isa> isas;
#if defined(GNN_WITH_BASELINE)
  isas.push_back(Isa::kBaseline);
#endif
#if defined(GNN_WITH_AVX2)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) isas.push_back(Isa::kAvx2);
#endif
#if defined(GNN_WITH_AVX512)
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    isas.push_back(Isa::kAvx512);
  }
#endif
#if defined(GNN_WITH_NEON)
  isas.push_back(Isa::kNeon);
#endif
  if (isas.empty())
    FailValue("ms_ops_gnn", "this build has no kernels that this CPU can run: rebuild without GNN_ISAS");
  return isas;
}

Isa Choose() {
  const char *wanted = std::getenv("MS_OPS_GNN_ISA");
  if (wanted == nullptr || *wanted == '\0') return Supported().back();
  std::string names;
  for (const Isa isa : Supported()) {
    if (std::string(wanted) == NameOf(isa)) return isa;
    names += std::string(names.empty() ? "" : ", ") + NameOf(isa);
  }
  FailValue("ms_ops_gnn", "MS_OPS_GNN_ISA is '", wanted, "', but this CPU runs only ", names);
}

}  // namespace

Isa ActiveIsa() {
  static const Isa isa = Choose();
  return isa;
}

const char *NameOf(Isa isa) {
  constexpr const char *kNames[] = {"baseline", "avx2", "avx512", "neon"};
  return kNames[static_cast<int>(isa)];
}

std::vector<std::string> SupportedIsaNames() {
  std::vector<std::string> names;
  for (const Isa isa : Supported()) names.emplace_back(NameOf(isa));
  return names;
}

}  // namespace gnn::cpu
