#include "tests/support/round_chip.h"

#include <map>

#include "models/chip/catalog.h"
#include "tests/support/operators.h"

namespace cubesim {

Platform round_chip() {
  const std::map<std::string, double> figures{
      {"clock_ghz", 1},
      {"hbm_peak_tbps", 1000},
      {"hbm_efficiency", 1},
      {"hbm_burst_bytes", 128},
      {"l2_bytes_per_cycle_per_aic", 65536},
      {"l2_write_bytes_per_cycle_per_aic", 65536},
      {"gm_to_l1_bytes_per_cycle", 128},
      {"nd_to_nz_bytes_per_cycle", 128},
      {"gm_to_ub_bytes_per_cycle", 128},
      {"ub_to_gm_bytes_per_cycle", 128},
      {"l0c_to_gm_bytes_per_cycle", 128},
      {"requests_in_flight", 1024},
      {"plain_copy_windows", 1},
      {"writes_in_flight", 1024},
      {"l2_hit_cycles", 200},
      {"l2_fill_cycles", 300},
      {"hbm_write_cost", 1},
      {"l2_bypass_cycles", 300},
      {"same_address_cycles", 100},
      {"l1_conflict_share", 0},
      {"flag_cycles", 10},
      {"cross_core_flag_cycles", 300},
      {"vector_scalar_cycles", 1},
  };
  Platform chip = builtin_platform("Ascend910B1");
  for (const Parameter& listed : chip.all_parameters()) {
    const std::string& key = listed.key;
    Parameter& parameter = chip.parameter(key);
    if (figures.contains(key)) {
      parameter.value = figures.at(key);
    } else if (key.ends_with("_us") || key.ends_with("_cycles")) {
      parameter.value = 0;
    }
  }
  derive_fields(chip);
  return chip;
}

}  // namespace cubesim
