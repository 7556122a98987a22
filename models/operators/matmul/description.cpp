// A resolved Matmul in words.
#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "models/operators/matmul/library/library.h"
#include "models/operators/matmul/operator.h"

namespace cubesim {
namespace {

std::string size_text(const Mnk& size) { return fmt::format("{}x{}x{}", size.m, size.n, size.k); }

std::string operand_phrase(char name, const Operand& operand) {
  return fmt::format("{} {}{}{}{}{}", name, name_of(operand.dtype), operand.format == Format::kNz ? " NZ" : "",
                     operand.transpose ? " transposed" : "",
                     operand.pitch ? fmt::format(" with pitch {}", *operand.pitch) : "",
                     operand.bypasses_l2 ? " bypassing L2" : "");
}

std::string scale_phrase(const Quantisation& by) {
  return fmt::format("scale {}{}{}", word_for(by.scale, kScaleNames),
                     by.scale == Scale::kBlock ? fmt::format(" {}x{}", by.block_k, by.block_n) : "",
                     by.zero_point ? " with zero points" : "");
}

std::string groups_phrase(const std::vector<std::int64_t>& groups) {
  if (groups.empty()) return "";
  const auto [fewest, most] = std::ranges::minmax(groups);
  return fmt::format("{} groups of {} rows", groups.size(),
                     fewest == most ? std::to_string(most) : fmt::format("{} to {}", fewest, most));
}

std::string types_trait(const MatmulSpec& matmul) {
  const auto name = [](DType dtype) {
    return size_of(dtype) == 2_B ? "16-bit" : name_of(dtype);
  };  // The machine cannot tell bf16 from fp16.
  if (!matmul.is_weight_only()) return fmt::format("{} operands", name(matmul.a.dtype));
  return fmt::format("{} weights with a {} A", name(matmul.b.dtype), name(matmul.a.dtype));
}

std::string tiling_phrases(const Tiling& tiling) {
  return fmt::format("cores {}, single_core {}, base {}, iterate_order {}", tiling.cores.value_or(0),
                     size_text(tiling.single_core.value_or(Mnk{})), size_text(tiling.base.value_or(Mnk{})),
                     word_for(tiling.iterate_order.value_or(Axis::kM), kAxisNames));
}

std::string buffering_phrases(const Tiling& tiling) {
  return fmt::format("step_m/n {}/{}, step_ka/kb {}/{}, depth_a1/b1 {}/{}, db_l0a/b/c {}/{}/{}",
                     tiling.step_m.value_or(1), tiling.step_n.value_or(1), tiling.step_ka.value_or(1),
                     tiling.step_kb.value_or(1), tiling.depth_a1.value_or(1), tiling.depth_b1.value_or(1),
                     tiling.db_l0a.value_or(1), tiling.db_l0b.value_or(1), tiling.db_l0c.value_or(1));
}

std::string schedule_phrases(const Schedule& schedule) {
  const L2Tiling& l2 = schedule.l2_tiling;
  const Swizzle swizzle = schedule.swizzle.value_or(Swizzle{});
  const bool has_epilogue = schedule.epilogue != Epilogue::kNone;
  return phrases(
      {{true, schedule.template_name.value_or("")},
       {!schedule.library_kernel, word_for(schedule.mode, kModeNames)},
       {schedule.mode != Mode::kCubeOnly || has_epilogue, fmt::format("aiv_per_aic {}", schedule.aiv_per_aic)},
       {schedule.ibshare != IbShare::kNone, "ibshare " + word_for(schedule.ibshare, kIbShareNames)},
       {schedule.iterate == Iterate::kTile, "iterate tile"},
       {schedule.async, "async"},
       {schedule.message_buffer, "message_buffer"},
       {schedule.k_stagger, "k_stagger"},
       {l2.form == L2Tiling::Form::kOptimizer, "l2_tiling"},
       {l2.form == L2Tiling::Form::kBlock, fmt::format("l2_tiling block {}x{}", l2.along_m, l2.along_n)},
       {l2.form == L2Tiling::Form::kRounds, fmt::format("l2_tiling rounds {}x{}", l2.along_m, l2.along_n)},
       {schedule.swizzle.has_value(), fmt::format("swizzle offset {} direction {}", swizzle.offset, swizzle.direction)},
       {schedule.split_tail, "split_tail"},
       {schedule.unit_flag == true, "unit_flag"},
       {schedule.constant_tiling, "constant_tiling"},
       {schedule.preload != Preload::kOff, "preload " + word_for(schedule.preload, kPreloadNames)},
       {has_epilogue, "epilogue " + word_for(schedule.epilogue, kEpilogueNames)}});
}

}  // namespace

std::string MatmulOperator::headline() const {
  return size_text(spec().shape) + (spec().groups.empty() ? "" : fmt::format(" in {} groups", spec().groups.size()));
}

std::string MatmulOperator::label() const {
  const Tiling& tiling = spec().tiling;
  const Schedule& schedule = spec().schedule;
  const L2Tiling& l2 = schedule.l2_tiling;
  const Swizzle swizzle = schedule.swizzle.value_or(Swizzle{});
  const Mnk block = tiling.single_core.value();
  const bool by_depth = schedule.template_name == "norm";
  std::string code = schedule.template_name.value();
  if (schedule.library_kernel) code += " (" + word_for(*schedule.library_kernel, kLibraryKernelNames) + ")";
  const std::string tiles =
      fmt::format("{} block {}x{}{} base {} {} {}/{}", code, block.m, block.n,
                  block.k < spec().shape.k ? fmt::format("x{}", block.k) : "", size_text(tiling.base.value()),
                  by_depth ? "depths" : "steps", (by_depth ? tiling.depth_a1 : tiling.step_ka).value(),
                  (by_depth ? tiling.depth_b1 : tiling.step_kb).value());
  return phrases({{true, tiles},
                  {tiling.iterate_order == Axis::kN, "order n"},
                  {schedule.swizzle.has_value(), fmt::format("swizzle {}/{}", swizzle.offset, swizzle.direction)},
                  {l2.form == L2Tiling::Form::kOptimizer, "l2_tiling true"},
                  {l2.form == L2Tiling::Form::kBlock || l2.form == L2Tiling::Form::kRounds,
                   fmt::format("l2_tiling {{{}: [{}, {}]}}", l2.form == L2Tiling::Form::kBlock ? "block" : "rounds",
                               l2.along_m, l2.along_n)},
                  {schedule.k_stagger, "k_stagger"},
                  {schedule.split_tail, "split_tail"},
                  {schedule.unit_flag == true, "unit_flag"},
                  {tiling.db_l0c == 2, "db_l0c"},
                  {schedule.preload != Preload::kOff, "preload"},
                  {schedule.constant_tiling, "constant_tiling"},
                  {schedule.mode != Mode::kCubeOnly, word_for(schedule.mode, kModeNames)},
                  {schedule.message_buffer, "message_buffer"}});
}

std::vector<Fact> MatmulOperator::facts(std::span<const Tensor> tensors) const {
  const MatmulSpec& matmul = spec();
  std::vector<Fact> facts{
      {"matmul", phrases({{true, fmt::format("M {}, N {}, K {}", matmul.shape.m, matmul.shape.n, matmul.shape.k)},
                          {matmul.batch > 1, fmt::format("batch {}", matmul.batch)},
                          {!matmul.groups.empty(), groups_phrase(matmul.groups)},
                          {true, operand_phrase('A', matmul.a)},
                          {true, operand_phrase('B', matmul.b)},
                          {true, operand_phrase('C', matmul.c)},
                          {matmul.quantisation.scale != Scale::kNone, scale_phrase(matmul.quantisation)},
                          {matmul.bias.has_value(), fmt::format("bias {}", name_of(matmul.bias.value_or(DType{})))}})},
      {"tiling", tiling_phrases(matmul.tiling)},
      {"buffering", buffering_phrases(matmul.tiling)},
      {"schedule", schedule_phrases(matmul.schedule)}};
  if (runs_library(matmul)) facts.push_back({"kernel", library_phrases(matmul, tensors)});
  const auto has = [&](const char* name) { return std::ranges::count(tensors, name, &Tensor::name) > 0; };
  const bool splits_a = has("a_unpacked") && matmul.is_weight_only();
  const std::string aivs = phrases({{splits_a, "split A into terms"},
                                    {has("b_unpacked"), "widen through GM"},
                                    {matmul.is_weight_only() && !splits_a && !has("b_unpacked"), "widen B into L1"},
                                    {has("sums"), "scale the sums from a workspace"}});
  if (!aivs.empty()) facts.push_back({"AIVs", aivs});
  return facts;
}

std::vector<std::string> MatmulOperator::traits() const {
  const MatmulSpec matmul = without_library(spec());  // What the library chose is part of its template.
  const Schedule& schedule = matmul.schedule;
  const std::string name = spec().schedule.template_name.value();
  const bool own_costs = schedule.constant_tiling && (name == "norm" || name == "mdl");

  return those_that_hold<std::string>(
      {{true, types_trait(matmul)},
       {matmul.quantisation.scale != Scale::kNone,
        matmul.quantisation.scale == Scale::kBlock ? "scales by block" : "a scale"},
       {std::min({matmul.shape.m, matmul.shape.n, matmul.shape.k}) < kFractalRows, "a dimension below 16"},
       {matmul.batch > 1, "a batch"},
       {matmul.a.format == Format::kNz || matmul.b.format == Format::kNz, "NZ operands"},
       {matmul.c.format == Format::kNz, "an NZ result"},
       {matmul.a.transpose, "a transposed A"},
       {matmul.b.transpose, "a transposed B"},
       {matmul.a.bypasses_l2 || matmul.b.bypasses_l2, "reads that bypass L2"},
       {matmul.c.bypasses_l2, "writes that bypass L2"},
       {true, "the " + name + (own_costs ? " template with a constant tiling" : " template")},
       {schedule.mode == Mode::kKfc, "KFC"},
       {schedule.mode == Mode::kDualMaster, "dual-master"},
       {matmul.tiling.single_core && matmul.tiling.single_core->k < matmul.shape.k, "split-K"},
       {schedule.ibshare != IbShare::kNone, "IBShare"},
       {schedule.mode == Mode::kKfc && schedule.iterate == Iterate::kTile, "calls by tile"},
       {schedule.async, "asynchronous calls"},
       {schedule.message_buffer, "messages in SSBuffer"},
       {schedule.split_tail, "a split last round"},
       {schedule.k_stagger, "the K stagger"},
       {schedule.l2_tiling.form != L2Tiling::Form::kOff, "L2 tiling"},
       {schedule.preload != Preload::kOff, "preloading"},
       {schedule.epilogue != Epilogue::kNone, "an epilogue"}});
}

}  // namespace cubesim
