// What tuning needs to know of the CPU beyond its instruction set: how its cores wait for memory.
#pragma once

namespace gnn::cpu {

enum class Core {
  // The hardware prefetcher runs only a few lines ahead in a page, but follows many pages.
  kIntel,
  // AMD's, from Zen 5 on. The first-level cache can wait for about a hundred lines at once, and others' for 12 to 24.
  kZen5,
  kOther,
};

// So that any machine can test each tuning, _MS_OPS_GNN_CORE may name one: intel, zen5 or other.
extern const Core kCore;

}  // namespace gnn::cpu
