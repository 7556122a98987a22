// Scenarios and instructions as C++ values, as released in 0.1. Later abilities are in <cubesim/api.h>.
#pragma once

#include "cubesim/models/chip/catalog.h"
#include "cubesim/models/errors.h"
#include "cubesim/models/kernel/expand/expand.h"
#include "cubesim/models/kernel/kernel.h"
#include "cubesim/models/scenario/document.h"
#include "cubesim/models/scenario/writer.h"
#include "cubesim/sim/predict.h"
