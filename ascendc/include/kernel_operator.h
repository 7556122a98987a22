// cubesim's Ascend C. Its calls have the vendor's names and meanings, but record instructions and compute nothing.
#pragma once

// clang-format off
#include "cubesim/hide_macros.h"
#include "cubesim/cube.h"
#include "cubesim/rearranging.h"
#include "cubesim/system.h"
#include "cubesim/tiling_data.h"
#include "cubesim/utility.h"
#include "cubesim/restore_macros.h"
// clang-format on
