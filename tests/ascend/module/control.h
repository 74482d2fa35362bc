// The stand-in NPU's settings and counts. backend_plugin.py reaches this struct through ctypes.
#pragma once

#include <cstdint>

extern "C" struct Control {
  int64_t cores;
  // While set, the streams make no progress until someone waits for them.
  int64_t streams_held;
  int64_t stream_waits;
  // Runs of a captured graph.
  int64_t replays;
  // A number from faults/seed.py, or 0.
  int64_t seeded_fault;
  // While set, the runtime refuses the launches of our kernels.
  int64_t launches_fail;
  // While set, each operator that runs is logged with its work.
  int64_t logs;
  // While set, stock operators on floats alone compute nothing, which changes no count.
  int64_t skips_floats;
};

extern "C" __attribute__((visibility("default"))) Control model_control;
