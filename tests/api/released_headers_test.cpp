// The library's headers, used as a program outside the project uses them.
#include <gmock/gmock.h>

#include <fstream>
#include <functional>
#include <stdexcept>
#include <string>

#include "cubesim/api.h"
#include "cubesim/cubesim.h"
#include "tests/support/paths.h"

namespace outside {
namespace {

using namespace cubesim;
using testing::HasSubstr;

Workload two_cores_write_one_row() {
  const Program program = [](InstructionSink& sink) {
    sink.emit(CopyOut{{Buffer::kUb, 0_B, 512_B}, {.row_bytes = 512_B}});
  };
  return {.tensors = {{"x", 4, 256}},
          .programs = {{{CoreKind::kAiv, 0, 0, 0}, program}, {{CoreKind::kAiv, 1, 0, 1}, program}}};
}

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(it passed)";
}

constexpr const char* kText =
    "chip: 910B1\nmatmul: {m: 256, n: 512, k: 128, b: {transpose: true}}\nschedule: {k_stagger: true}\n";

TEST(ReleasedHeaders, AScenarioBuiltInCodeRunsAsItsDocumentDoes) {
  const MatmulSpec matmul{.shape = {256, 512, 128}, .b = {.transpose = true}, .schedule = {.k_stagger = true}};
  const Result result = predict({.name = "scenario", .chip = builtin_chip("910B1"), .workload = matmul});
  const api::Prediction prediction = api::run(api::parse(kText));
  EXPECT_EQ(result.duration().count, prediction.summary.at("task_duration_us"));
  EXPECT_EQ(to_yaml(result.scenario), prediction.scenario);
  EXPECT_EQ(result.warnings, prediction.warnings);
  EXPECT_EQ(summarize(result.scenario.chip, result.counters)["gm_write_bytes"], 256 * 512 * 2);
  EXPECT_EQ(core_figures(result.scenario.chip, result.counters, result.counters.cores.at(0)).front().key,
            "aic_mac_time_us");
  EXPECT_EQ(summary_keys().front(), "task_duration_us");
}

TEST(ReleasedHeaders, InstructionsAreCheckedForOrderOnlyOnRequest) {
  const Chip chip = builtin_chip("910B1");
  EXPECT_THROW(predict(chip, two_cores_write_one_row(), {.check_ordering = true}), KernelFault);
  EXPECT_EQ(predict(chip, two_cores_write_one_row()).summary["gm_write_bytes"], 1024);
}

TEST(ReleasedHeaders, ValuesBuiltInCodeAreCheckedToo) {
  const Chip chip = builtin_chip("910B1");
  EXPECT_THAT(refusal([&] { predict({.chip = chip, .workload = MatmulSpec{{0, 16, 16}}}); }), HasSubstr("matmul.m"));
  EXPECT_THAT(refusal([] { predict(Scenario{}); }), HasSubstr("builtin_chip"));
  Workload misplaced = two_cores_write_one_row();
  misplaced.programs[1].core.index = 30;
  EXPECT_THAT(refusal([&] { predict(chip, misplaced); }), HasSubstr("misplaced"));
  Workload outside = two_cores_write_one_row();
  outside.tensors[0] = {"x", 1, 16};
  EXPECT_THROW(predict(chip, outside), KernelFault);
}

TEST(ReleasedHeaders, APlansProgramsSurviveTheKernelLanguage) {
  const Plan planned = plan(parse_scenario(kText));
  const Chip& chip = planned.scenario.chip;
  const double time = predict(planned.scenario).duration().count;
  EXPECT_EQ(predict(chip, planned.workload).duration().count, time);
  EXPECT_EQ(predict(chip, compile_kernel({kernel_text(planned.workload)}, chip)).duration().count, time);
  EXPECT_EQ(predict(expanded(planned)).duration().count, time);
}

TEST(ReleasedHeaders, AChipStillHasItsSoftwareAsParametersAndAsFields) {
  Scenario scenario = parse_documents(kText, "s.yaml").at(0).with("tiling.cores", "1", "test").scenario();
  const double usual = predict(scenario).duration().count;
  const Chip slow = scenario.chip.with("mdl_step_cycles", 1e5);
  EXPECT_EQ(slow.mdl.per_step.count, 1e5);
  scenario.chip.mdl.per_step = {1e5};
  const double by_field = predict(scenario).duration().count;
  scenario.chip = slow;
  EXPECT_EQ(predict(scenario).duration().count, by_field);
  EXPECT_GT(by_field, 10 * usual);
  EXPECT_THROW((void)slow.value("no_such_key"), std::out_of_range);
  EXPECT_EQ(find_contradiction(slow.with("aivs", 5)).value().key, "aivs");
  EXPECT_EQ(architecture_chip("950").value("l0c_kib"), 256);
}

TEST(ReleasedHeaders, EveryParameterOfTheReleaseIsStillThere) {
  const Chip chip = builtin_chip("910B4");
  ASSERT_EQ(chip.parameters.size(), parameter_specs().size());
  std::ifstream exported(source_path("tests/released/0.1/exported-chip.yaml"));
  int keys = 0;
  for (std::string line; std::getline(exported, line);) {
    if (line.starts_with('#') || line.starts_with("base:")) continue;
    EXPECT_NO_THROW((void)chip.with(line.substr(0, line.find(':')), 1)) << line;
    ++keys;
  }
  EXPECT_EQ(keys, 104);
}

TEST(ReleasedHeaders, WhatTheyCannotHoldIsRefusedAndNotDropped) {
  const std::string text = "chip: 910B1\nconstants: {N: 5}\nkernel: |\n  const N = 1\n  aic(1) { scalar(N) }\n";
  EXPECT_THAT(refusal([&] { parse_scenario(text); }), HasSubstr("cubesim/api.h"));
}

TEST(Api, ChangesAKeyAndNamesTheLineOfABadOne) {
  const api::Document document = api::parse(kText, "mine.yaml");
  const api::Prediction taller = api::run(document.with("matmul.m", "512"));
  EXPECT_EQ(taller.summary.at("gm_write_bytes"), 512 * 512 * 2);
  EXPECT_THAT(taller.json, HasSubstr("\"name\": \"mine\""));
  EXPECT_THAT(refusal([] { api::run(api::parse("chip: 910B1\nmatmul: {m: 1}", "mine.yaml")); }),
              HasSubstr("mine.yaml:2"));
  EXPECT_EQ(api::read(source_path("scenarios/silicon/k-stagger.yaml")).size(), 2);
  EXPECT_THAT(api::chip_names(), testing::Contains("Ascend950PR"));
}

TEST(Api, RefusesAFlagThatTheCallDoesNotTake) {
  EXPECT_THAT(refusal([] { api::tune({api::parse(kText)}, {{"trails", "3"}}); }), HasSubstr("Did you mean trials?"));
}

TEST(Api, AnInterruptionEndsAStudyUntilItIsWithdrawn) {
  const auto sweep = [] { return api::sweep({api::parse(kText)}, {{"vary", "matmul.m=64,128"}}); };
  api::set_interrupted(true);
  EXPECT_THROW(sweep(), Interrupted);
  api::set_interrupted(false);
  EXPECT_EQ(std::ranges::count(sweep().csv, '\n'), 3);
}

}  // namespace
}  // namespace outside
