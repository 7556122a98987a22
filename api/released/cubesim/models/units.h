// These types are the same inside and out, so the file that this includes is installed in its place.
#pragma once

#include "models/base/units.h"
