// The compiler's built-ins for the control register, CTRL.
#pragma once

#include "api/types.h"

inline int64_t get_ctrl() { return static_cast<int64_t>(model::ControlRegister()); }
inline void set_ctrl(uint64_t value) { model::ControlRegister() = value; }
