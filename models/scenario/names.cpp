#include "models/scenario/names.h"

#include <map>

#include "models/reports/result.h"

namespace cubesim::scenario_names {

std::vector<std::string_view> keys_at(std::string_view path) {
  static const std::map<std::string_view, std::vector<std::string_view>> kKeys{
      {"",
       {"chip", "version", "name", "description", "l2", "matmul", "tiling", "schedule", "copy", "kernel", "measured"}},
      {"matmul", {"m", "n", "k", "batch", "a", "b", "c", "bias"}},
      {"matmul.a", {"dtype", "format", "transpose", "l2"}},
      {"matmul.b", {"dtype", "format", "transpose", "l2"}},
      {"matmul.c", {"dtype", "format", "l2"}},
      {"tiling",
       {"cores", "single_core", "base", "step_m", "step_n", "step_ka", "step_kb", "depth_a1", "depth_b1", "db_l0a",
        "db_l0b", "db_l0c", "iterate_order"}},
      {"tiling.single_core", {"m", "n", "k"}},
      {"tiling.base", {"m", "n", "k"}},
      {"schedule",
       {"template", "mode", "aiv_per_aic", "ibshare", "iterate", "async", "k_stagger", "l2_tiling", "swizzle",
        "unit_flag", "constant_tiling", "preload", "epilogue"}},
      {"schedule.l2_tiling", {"block", "rounds"}},
      {"schedule.l2_tiling.block", {"m", "n"}},
      {"schedule.l2_tiling.rounds", {"m", "n"}},
      {"schedule.swizzle", {"offset", "direction"}},
      {"copy", {"tensor", "tile", "unit", "cores", "sharing", "repeats", "column_groups"}},
      {"copy.tile", {"rows", "cols"}},
      {"copy.tensor", {"shape", "dtype", "l2"}},
      {"copy.tensor.shape", {"rows", "cols"}},
  };
  if (path == "measured") {
    std::vector<std::string_view> keys(summary_keys().begin(), summary_keys().end());
    keys.insert(keys.end(), {"bound", "source", "confidence", "group", "note"});
    return keys;
  }
  const auto found = kKeys.find(path);
  return found == kKeys.end() ? std::vector<std::string_view>{} : found->second;
}

}  // namespace cubesim::scenario_names
