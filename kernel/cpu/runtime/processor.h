// What tuning needs to know of the CPU beyond its instruction set. None of it changes a result.
#pragma once

namespace gnn::cpu {

// Whether the first-level cache can wait for about a hundred lines at once, as from AMD's Zen 5 on. Others have room
// for 12 to 24.
extern const bool kHasManyMissSlots;

}  // namespace gnn::cpu
