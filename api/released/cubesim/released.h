// The types and functions of release 0.1 do not change. They have a namespace of their own so that the simulator's,
// which have the same names, can.
#pragma once

namespace cubesim {
namespace released {}
#ifndef CUBESIM_BUILDING_ADAPTERS
using namespace released;
#endif
}  // namespace cubesim
