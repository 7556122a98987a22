// Refusing what does not fit.
#pragma once

#include <string>

#include "models/chip/chip.h"
#include "models/input/source_map.h"

namespace cubesim {

// "64 KiB" or "1000 B": exact, so that two sizes never look equal when they are not.
std::string exact_size_text(Bytes size);

// Throws InputError under `key` if `bytes` of tensors do not fit in the chip's HBM.
void check_fits_hbm(double bytes, const Chip& chip, const std::string& key, const SourceMap& source);

}  // namespace cubesim
