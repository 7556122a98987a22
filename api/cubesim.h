// cubesim as a library: #include <cubesim/cubesim.h>. What this includes is all that is installed.
#pragma once

#include "models/base/errors.h"
#include "models/chip/catalog.h"
#include "models/operators/kernel/expand/expand.h"
#include "models/operators/kernel/kernel.h"
#include "models/scenario/document.h"
#include "models/scenario/writer.h"
#include "sim/predict.h"
