#include "sim/trust/traits.h"

#include <algorithm>
#include <utility>

namespace cubesim {
namespace {

using Traits = std::vector<std::string>;

void add_traits_that_hold(Traits& traits, std::initializer_list<std::pair<bool, const char*>> candidates) {
  for (const auto& [holds, trait] : candidates) {
    if (holds) traits.emplace_back(trait);
  }
}

void add_operand_traits(Traits& traits, const MatmulSpec& matmul) {
  // The machine cannot tell bf16 from fp16.
  const bool half = size_of(matmul.a.dtype) == 2_B;
  traits.push_back(half ? "16-bit operands" : std::string(name_of(matmul.a.dtype)) + " operands");
  add_traits_that_hold(
      traits, {{std::min({matmul.shape.m, matmul.shape.n, matmul.shape.k}) < kFractalRows, "a dimension below 16"},
               {matmul.batch > 1, "a batch"},
               {matmul.a.format == Format::kNz || matmul.b.format == Format::kNz, "NZ operands"},
               {matmul.c.format == Format::kNz, "an NZ result"},
               {matmul.a.transpose, "a transposed A"},
               {matmul.b.transpose, "a transposed B"},
               {matmul.a.bypasses_l2 || matmul.b.bypasses_l2, "reads that bypass L2"},
               {matmul.c.bypasses_l2, "writes that bypass L2"}});
}

void add_schedule_traits(Traits& traits, const MatmulSpec& matmul) {
  const Schedule& schedule = matmul.schedule;
  const std::string name = schedule.template_name.value_or("default");
  const bool own_costs = schedule.constant_tiling && (name == "norm" || name == "mdl");
  traits.push_back("the " + name + (own_costs ? " template with a constant tiling" : " template"));
  add_traits_that_hold(traits, {{schedule.mode == Mode::kKfc, "KFC"},
                                {schedule.mode == Mode::kDualMaster, "dual-master"},
                                {matmul.tiling.single_core && matmul.tiling.single_core->k < matmul.shape.k, "split-K"},
                                {schedule.ibshare != IbShare::kNone, "IBShare"},
                                {schedule.mode == Mode::kKfc && schedule.iterate == Iterate::kTile, "calls by tile"},
                                {schedule.async, "asynchronous calls"},
                                {schedule.k_stagger, "the K stagger"},
                                {schedule.l2_tiling.form != L2Tiling::Form::kOff, "L2 tiling"},
                                {schedule.preload != Preload::kOff, "preloading"},
                                {schedule.epilogue != Epilogue::kNone, "an epilogue"}});
}

}  // namespace

std::vector<std::string> traits_of(const Scenario& scenario) {
  const auto& parameters = scenario.chip.parameters;
  const bool what_if = std::ranges::find(parameters, Origin::kUser, &Parameter::origin) != parameters.end();
  Traits traits{what_if ? "a chip with changed parameters" : "the " + scenario.chip.base};
  if (const auto* matmul = std::get_if<MatmulSpec>(&scenario.workload)) {
    add_operand_traits(traits, *matmul);
    add_schedule_traits(traits, *matmul);
  }
  const auto* copy = std::get_if<CopySpec>(&scenario.workload);
  add_traits_that_hold(traits, {{copy != nullptr && copy->unit == CoreKind::kAic, "copies to L1"},
                                {copy != nullptr && copy->unit == CoreKind::kAiv, "copies to UB"},
                                {copy != nullptr && copy->bypasses_l2, "reads that bypass L2"},
                                {std::holds_alternative<KernelSpec>(scenario.workload), "a kernel of your own"},
                                {scenario.l2.warm || !scenario.l2.tensors.empty(), "a warm L2"}});
  return traits;
}

}  // namespace cubesim
