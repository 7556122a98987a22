#include "models/operators/matmul/software.h"

#include <fmt/format.h>

#include <array>
#include <string>

#include "models/operators/matmul/operator.h"
#include "models/operators/matmul/templates.h"

namespace cubesim {
namespace {

struct CostPart {
  const char* name;
  const char* when;
  Cycles ScalarCosts::*field;
};
constexpr auto kCostParts = std::to_array<CostPart>({{"start_up", "once for each core", &ScalarCosts::start_up},
                                                     {"call", "for each block", &ScalarCosts::per_call},
                                                     {"tile", "for each tile of C", &ScalarCosts::per_tile},
                                                     {"copy", "for each copy into L1", &ScalarCosts::per_copy},
                                                     {"step", "for each Mmad", &ScalarCosts::per_step}});

std::string cost_key(std::string_view code, const CostPart& part) {
  return fmt::format("{}_{}_cycles", code, part.name);
}

std::string code_name(const Template& kind, bool constant_tiling) {
  return fmt::format("{}{}", kind.name, constant_tiling && kind.is_library ? "_constant" : "");
}

}  // namespace

std::vector<ParameterSpec> MatmulOperator::software() {
  std::vector<ParameterSpec> specs;
  for (const Template& kind : templates()) {
    for (const bool constant : {false, true}) {
      if (constant && !kind.is_library) continue;
      for (const CostPart& part : kCostParts) {
        specs.push_back(
            scalar_cost(cost_key(code_name(kind, constant), part),
                        fmt::format("of {}{}, {}", kind.title, constant ? " with a constant tiling" : "", part.when)));
      }
    }
  }
  for (const CostPart& part : kCostParts)
    specs.push_back(
        scalar_cost(cost_key(kLibraryTemplate, part), fmt::format("of the library's kernels, {}", part.when)));
  specs.insert(
      specs.end(),
      {scalar_cost("kfc_start_up_cycles", "to set up the KFC client or server"),
       scalar_cost("kfc_post_cycles", "to fill in a message"),
       scalar_cost("kfc_decode_cycles", "to decode a message"),
       scalar_cost("epilogue_tile_cycles", "of an AIV, for each piece of C"),
       scalar_cost("quantised_start_up_cycles", "of the library's quantised kernels, once for each AIC"),
       scalar_cost("quantised_mixed_start_up_cycles",
                   "of a quantised product in which AIVs take part, once for each core"),
       scalar_cost("split_a_start_up_cycles", "of an AIV besides, before it splits A into terms"),
       scalar_cost("quantised_piece_cycles", "of an AIV, for each piece that it unpacks or scales"),
       {"constant_tiling_keeps_a_in_l0", "1 if the Matmul API then loads a block's only tile of A once", {0, 1}, true},
       {"catlass_l0c_buffers", "The most buffers that CATLASS has in L0C", {1, 2}, true},
       {"library_slides_window",
        "1 if the library has the sliding window and stream-K, and not A2's kernels",
        {0, 1},
        true},
       {"library_has_strips",
        "1 if the library has the kernel with A in strips, as it does since July 2026",
        {0, 1},
        true}});
  return specs;
}

ScalarCosts scalar_costs(const Platform& chip, std::string_view code) {
  ScalarCosts costs;
  for (const CostPart& part : kCostParts) costs.*part.field = chip.cost(cost_key(code, part));
  return costs;
}

void price_software(MatmulJob& job, const Platform& chip) {
  const bool constant = job.schedule.constant_tiling;
  job.costs = scalar_costs(chip, code_name(*job.kind, constant));
  job.messaging = {chip.cost("kfc_start_up_cycles"), chip.cost("kfc_post_cycles"), chip.cost("kfc_decode_cycles")};
  job.epilogue_per_piece = chip.cost("epilogue_tile_cycles");
  job.may_keep_a_in_l0 = constant && chip.value("constant_tiling_keeps_a_in_l0") != 0;
}

}  // namespace cubesim
