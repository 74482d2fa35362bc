// Which build of the kernels this process runs.
#pragma once

#include <string>
#include <vector>

namespace gnn::cpu {

enum class Isa { kBaseline, kAvx2, kAvx512, kNeon };

// The widest that this CPU has, unless MS_OPS_GNN_ISA names another. Throws gnn::Error if it names one the CPU lacks.
Isa ActiveIsa();
const char *NameOf(Isa isa);
// Narrowest first.
std::vector<std::string> SupportedIsaNames();

}  // namespace gnn::cpu
