// A profile's operators, ranked by the time that could be won.
#pragma once

#include <string>

#include "models/reports/headroom.h"

namespace cubesim {

std::string headroom_text(const HeadroomRanking& ranking, Microseconds profile_time);

}  // namespace cubesim
