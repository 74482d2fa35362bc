// The release of CANN whose declarations the model has. By default each chip has another, so that both sides of a
// choice by version are compiled and run.
#pragma once

#ifndef ASC_DEVKIT_MAJOR
#define ASC_DEVKIT_MAJOR (__NPU_ARCH__ == 3510 ? 9 : 8)
#define ASC_DEVKIT_MINOR (__NPU_ARCH__ == 3510 ? 1 : 5)
#endif
