// MindSpore's cpu_kernel.h includes this header, which its wheel leaves out.
#pragma once

#include "utils/log_adapter.h"
