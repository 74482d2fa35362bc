// Stands in for the toolkit's header of this name, so that g++ compiles AscendC source. See README.md.
#pragma once

#if __NPU_ARCH__ != 2201 && __NPU_ARCH__ != 3510
#error "define __NPU_ARCH__ as 2201 or 3510"
#endif

#include "api/control.h"
#include "api/copy.h"
#include "api/launch.h"
#include "api/pipe.h"
#include "api/sort.h"
#include "api/strided.h"
#include "api/tensor.h"
#include "api/types.h"
#include "api/vector.h"
