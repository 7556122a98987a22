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

std::string cost_key(const Template& kind, bool constant_tiling, const CostPart& part) {
  return fmt::format("{}{}_{}_cycles", kind.name, constant_tiling && kind.is_library ? "_constant" : "", part.name);
}

}  // namespace

std::vector<ParameterSpec> MatmulOperator::software() {
  std::vector<ParameterSpec> specs;
  for (const Template& kind : templates()) {
    for (const bool constant : {false, true}) {
      if (constant && !kind.is_library) continue;
      for (const CostPart& part : kCostParts) {
        specs.push_back(
            scalar_cost(cost_key(kind, constant, part),
                        fmt::format("of {}{}, {}", kind.title, constant ? " with a constant tiling" : "", part.when)));
      }
    }
  }
  specs.insert(
      specs.end(),
      {scalar_cost("kfc_start_up_cycles", "to set up the KFC client or server"),
       scalar_cost("kfc_post_cycles", "to fill in a message"),
       scalar_cost("kfc_decode_cycles", "to decode a message"),
       scalar_cost("epilogue_tile_cycles", "of an AIV, for each piece of C"),
       {"constant_tiling_keeps_a_in_l0", "1 if the Matmul API then loads a block's only tile of A once", {0, 1}, true},
       {"catlass_l0c_buffers", "The most buffers that CATLASS has in L0C", {1, 2}, true}});
  return specs;
}

void price_software(MatmulJob& job, const Platform& chip) {
  const bool constant = job.schedule.constant_tiling;
  for (const CostPart& part : kCostParts) job.costs.*part.field = chip.cost(cost_key(*job.kind, constant, part));
  job.messaging = {chip.cost("kfc_start_up_cycles"), chip.cost("kfc_post_cycles"), chip.cost("kfc_decode_cycles")};
  job.epilogue_per_piece = chip.cost("epilogue_tile_cycles");
  job.may_keep_a_in_l0 = constant && chip.value("constant_tiling_keeps_a_in_l0") != 0;
}

}  // namespace cubesim
