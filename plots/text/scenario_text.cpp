#include "plots/text/scenario_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/scenario/names.h"
#include "plots/figures.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

// A comma-separated list that grows by the items that apply.
struct Phrases {
  std::string text;

  void add(const std::string& phrase, bool applies = true) {
    if (applies) text += (text.empty() ? "" : ", ") + phrase;
  }
};

template <std::size_t Size, typename Enum>
std::string word_for(Enum value, const scenario_names::List<Size>& names) {
  return std::string(scenario_names::name_in(names, value));
}

std::string operand_phrase(char name, const Operand& operand) {
  return fmt::format("{} {}{}{}{}", name, name_of(operand.dtype), operand.format == Format::kNz ? " NZ" : "",
                     operand.transpose ? " transposed" : "", operand.bypasses_l2 ? " bypassing L2" : "");
}

std::string product_phrases(const MatmulSpec& matmul) {
  Phrases phrases{fmt::format("M {}, N {}, K {}", matmul.shape.m, matmul.shape.n, matmul.shape.k)};
  phrases.add(fmt::format("batch {}", matmul.batch), matmul.batch > 1);
  phrases.add(operand_phrase('A', matmul.a));
  phrases.add(operand_phrase('B', matmul.b));
  phrases.add(operand_phrase('C', matmul.c));
  if (matmul.bias) phrases.add(fmt::format("bias {}", name_of(*matmul.bias)));
  return phrases.text;
}

std::string tiling_phrases(const Tiling& tiling) {
  return fmt::format("cores {}, single_core {}, base {}, iterate_order {}", tiling.cores.value_or(0),
                     to_text(tiling.single_core.value_or(Mnk{})), to_text(tiling.base.value_or(Mnk{})),
                     word_for(tiling.iterate_order.value_or(Axis::kM), scenario_names::kAxes));
}

std::string buffering_phrases(const Tiling& tiling) {
  return fmt::format("step_m/n {}/{}, step_ka/kb {}/{}, depth_a1/b1 {}/{}, db_l0a/b/c {}/{}/{}",
                     tiling.step_m.value_or(1), tiling.step_n.value_or(1), tiling.step_ka.value_or(1),
                     tiling.step_kb.value_or(1), tiling.depth_a1.value_or(1), tiling.depth_b1.value_or(1),
                     tiling.db_l0a.value_or(1), tiling.db_l0b.value_or(1), tiling.db_l0c.value_or(1));
}

std::string schedule_phrases(const Schedule& schedule) {
  Phrases phrases{schedule.template_name.value_or("")};
  phrases.add(word_for(schedule.mode, scenario_names::kModes));
  phrases.add(fmt::format("aiv_per_aic {}", schedule.aiv_per_aic),
              schedule.mode != Mode::kCubeOnly || schedule.epilogue != Epilogue::kNone);
  phrases.add("ibshare " + word_for(schedule.ibshare, scenario_names::kIbShares), schedule.ibshare != IbShare::kNone);
  phrases.add("iterate tile", schedule.iterate == Iterate::kTile);
  phrases.add("async", schedule.async);
  phrases.add("k_stagger", schedule.k_stagger);
  const L2Tiling& l2 = schedule.l2_tiling;
  phrases.add("l2_tiling", l2.form == L2Tiling::Form::kOptimizer);
  phrases.add(fmt::format("l2_tiling block {}x{}", l2.along_m, l2.along_n), l2.form == L2Tiling::Form::kBlock);
  phrases.add(fmt::format("l2_tiling rounds {}x{}", l2.along_m, l2.along_n), l2.form == L2Tiling::Form::kRounds);
  if (schedule.swizzle) {
    phrases.add(fmt::format("swizzle offset {} direction {}", schedule.swizzle->offset, schedule.swizzle->direction));
  }
  phrases.add("unit_flag", schedule.unit_flag.value_or(false));
  phrases.add("constant_tiling", schedule.constant_tiling);
  phrases.add("preload " + word_for(schedule.preload, scenario_names::kPreloads), schedule.preload != Preload::kOff);
  phrases.add("epilogue " + word_for(schedule.epilogue, scenario_names::kEpilogues),
              schedule.epilogue != Epilogue::kNone);
  return phrases.text;
}

std::string copy_phrases(const CopySpec& copy) {
  Phrases phrases{fmt::format("{}x{} {} in tiles of {}x{}", copy.rows, copy.cols, name_of(copy.dtype), copy.tile_rows,
                              copy.tile_cols)};
  phrases.add(word_for(copy.sharing, scenario_names::kSharings));
  phrases.add(fmt::format("repeats {}", copy.repeats), copy.repeats > 1);
  phrases.add(fmt::format("column_groups {}", copy.column_groups), copy.column_groups > 1);
  phrases.add("bypassing L2", copy.bypasses_l2);
  return phrases.text;
}

std::string tensor_phrases(const std::vector<Tensor>& tensors) {
  Phrases phrases;
  for (const Tensor& tensor : tensors) {
    phrases.add(fmt::format("{} {}x{} {}", tensor.name, tensor.rows, tensor.cols, name_of(tensor.dtype)));
  }
  return tensors.empty() ? "no tensors" : phrases.text;
}

std::string chip_phrases(const Result& result) {
  const Scenario& scenario = result.scenario;
  const auto count = [&](CoreKind kind) { return cores_used(result, kind); };
  Phrases phrases{fmt::format("{} at {:g} GHz", scenario.chip.name, scenario.chip.clock.count)};
  phrases.add(fmt::format("{} of {} AICs", count(CoreKind::kAic), scenario.chip.aics), count(CoreKind::kAic) > 0);
  phrases.add(fmt::format("{} of {} AIVs", count(CoreKind::kAiv), scenario.chip.aivs), count(CoreKind::kAiv) > 0);
  phrases.add(scenario.l2.warm ? "warm L2" : "cold L2", scenario.l2.tensors.empty());
  for (const std::string& tensor : scenario.l2.tensors) phrases.add(tensor + " in L2");
  return phrases.text;
}

// The length of the longest start that all names share and that ends with a separator, such as ": " or " (".
std::size_t shared_lead(std::span<const Result> results) {
  std::string_view lead = results.front().scenario.name;
  for (const Result& result : results) {
    const std::string& name = result.scenario.name;
    lead = lead.substr(0, static_cast<std::size_t>(std::ranges::mismatch(lead, name).in1 - lead.begin()));
  }
  std::size_t length = 0;
  for (const std::string_view separator : {": ", ", ", " (", " ["}) {
    const std::size_t at = lead.rfind(separator);
    if (at != std::string_view::npos) length = std::max(length, at + separator.size());
  }
  return length;
}

}  // namespace

std::vector<Fact> scenario_facts(const Result& result) {
  std::vector<Fact> facts{{"chip", chip_phrases(result)}};
  if (const auto* matmul = std::get_if<MatmulSpec>(&result.scenario.workload)) {
    facts.push_back({"matmul", product_phrases(*matmul)});
    facts.push_back({"tiling", tiling_phrases(matmul->tiling)});
    facts.push_back({"buffering", buffering_phrases(matmul->tiling)});
    facts.push_back({"schedule", schedule_phrases(matmul->schedule)});
  } else if (const auto* copy = std::get_if<CopySpec>(&result.scenario.workload)) {
    facts.push_back({"copy", copy_phrases(*copy)});
  } else {
    facts.push_back({"kernel", tensor_phrases(result.tensors)});
  }
  return facts;
}

std::vector<Fact> shared_facts(std::span<const Result> results) {
  std::vector<Fact> shared = scenario_facts(results.front());
  for (const Result& result : results) {
    const std::vector<Fact> own = scenario_facts(result);
    std::erase_if(shared, [&](const Fact& fact) { return std::ranges::count(own, fact) == 0; });
  }
  return shared;
}

RunNames run_names(std::span<const Result> results) {
  const std::size_t lead = results.size() > 1 ? shared_lead(results) : 0;
  const std::string& first = results.front().scenario.name;
  const bool bracketed = lead > 0 && first[lead - 1] != ' ';
  RunNames names{.shared = first.substr(0, lead > 0 ? lead - 2 : 0)};
  for (const Result& result : results) {
    std::string own = result.scenario.name.substr(lead);
    if (bracketed && (own.ends_with(')') || own.ends_with(']'))) own.pop_back();
    const auto same_name = [&](const Result& other) { return other.scenario.name == result.scenario.name; };
    if (own.empty() || std::ranges::count_if(results, same_name) > 1) {
      own += fmt::format("{}#{}", own.empty() ? "" : " ", names.own.size() + 1);
    }
    names.own.push_back(own);
  }
  return names;
}

}  // namespace cubesim
