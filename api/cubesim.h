// cubesim as a library: #include <cubesim/cubesim.h>. What this includes is all that is installed.
#pragma once

#include "models/chip/catalog.h"
#include "models/errors.h"
#include "models/kernel/expand/expand.h"
#include "models/kernel/kernel.h"
#include "models/scenario/document.h"
#include "models/scenario/writer.h"
#include "sim/predict.h"
