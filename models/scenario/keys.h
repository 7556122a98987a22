// The keys that every scenario has, whatever its workload.
#pragma once

#include <string_view>

#include "models/operators/keys.h"
#include "models/scenario/scenario.h"

namespace cubesim {

// Those that stand before a scenario's workload, and those after it.
Keys leading_keys(Scenario& scenario);
Keys measured_keys(Measured& measured);

// The families, and `steps` after them.
const std::vector<const Family*>& workload_families();

// These and every family's, to describe a scenario by.
const Keys& all_keys();
const Key* find_key(std::string_view path);  // Null if there is none.
// The keys of the map at a dotted path, where "" is the top level. Empty for a path that holds no map.
inline Names keys_at(std::string_view path) { return names_below(all_keys(), path); }

}  // namespace cubesim
