// The model NPU's settings and counts. on_model.py reaches this struct through ctypes.
#pragma once

#include <cstdint>

extern "C" struct Control {
  int64_t cores;
  // While set, the streams make no progress until someone waits for them.
  int64_t streams_held;
  int64_t stream_waits;
  int64_t graph_launches;
  // A number from faults/seed.py, or 0.
  int64_t seeded_fault;
};

extern "C" __attribute__((visibility("default"))) Control model_control;
