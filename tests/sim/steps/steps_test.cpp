#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <random>

#include "models/scenario/document.h"
#include "models/scenario/steps/sequence.h"
#include "models/scenario/writer.h"
#include "sim/simulate.h"
#include "sim/steps/simulate_steps.h"
#include "tests/support/refusal.h"

namespace cubesim {
namespace {

using testing::HasSubstr;

constexpr double kMib = 1 << 20;
const std::string kSmallL2 = "chip: {base: Ascend910B2, l2_mib: 2, aics: 2}\n";
// It reads two inputs of 64 KiB, and writes 512 KiB.
const std::string kProduct = "matmul: {m: 512, n: 512, k: 64}";

std::string reader_of(int kib) {
  return fmt::format("copy: {{unit: aiv, tensor: {{shape: [{}, 512]}}, tile: [32, 512]}}", kib);
}

std::string list_of(const std::vector<std::string>& steps, const std::string& head = kSmallL2) {
  return fmt::format("{}steps:\n  - {{{}}}\n", head, fmt::join(steps, "}\n  - {"));
}

Result run_list(const std::vector<std::string>& steps, const std::string& more = "") {
  return simulate(parse_scenario(list_of(steps, kSmallL2 + more)));
}

const Summary& step_of(const Result& result, std::size_t step) { return result.list.value().steps.at(step).summary; }

std::string list_refusal(const std::vector<std::string>& steps, const std::string& head = kSmallL2) {
  return input_error_of([&] { plan(parse_scenario(list_of(steps, head), "s.yaml")); });
}

TEST(Steps, AListOfOneIsThatScenario) {
  for (const std::string l2 : {"l2: cold\n", "l2: warm\n", "l2: [a]\n"}) {
    const Result alone = simulate(parse_scenario(fmt::format("{}{}{}", kSmallL2, l2, kProduct)));
    const Result listed = run_list({kProduct}, l2);
    for (const Figure& figure : alone.summary.figures) {
      EXPECT_EQ(listed.summary[figure.key], figure.value) << l2 << figure.key;
      EXPECT_EQ(step_of(listed, 0)[figure.key], figure.value) << l2 << figure.key;
    }
    EXPECT_EQ(listed.summary.bound, alone.summary.bound);
  }
}

TEST(Steps, TheWholeIsItsStepsAndTheGapsBetween) {
  const Result result = run_list({reader_of(64), "fixed_us: 40"}, "repeat: 3\ngap_us: 2\n");
  EXPECT_NEAR(result.duration().count, 3 * (step_of(result, 0)["task_duration_us"] + 40) + 5 * 2, 1e-9);
  EXPECT_EQ(result.summary.bound, "fixed");
  EXPECT_NEAR(run_list({"fixed_us: 1.5"}, "repeat: 16000000\ngap_us: 0\n").duration().count, 24e6, 1e-3);
}

TEST(Steps, AnInputIsInL2UntilItIsEvictedAndWhoEvictsItWritesItBack) {
  const std::string first = "name: first, " + kProduct;
  const std::string again = reader_of(512) + ", input: first";
  EXPECT_EQ(step_of(run_list({first, again}), 1)["hbm_read_bytes"], 0);
  EXPECT_EQ(step_of(run_list({first, reader_of(512)}), 1)["hbm_read_bytes"], kMib / 2);

  const Result evicted = run_list({first, reader_of(2048), again});
  EXPECT_EQ(step_of(evicted, 0)["hbm_write_bytes"], 0);
  EXPECT_EQ(step_of(evicted, 1)["hbm_write_bytes"], kMib / 2);
  EXPECT_EQ(step_of(evicted, 2)["hbm_read_bytes"], kMib / 2);
}

TEST(Steps, AFixedStepLeavesItsOutputInL2AndDisplacesTheRest) {
  const Result result = run_list({"name: first, " + kProduct, "name: opaque, fixed_us: 9, reads_bytes: 8000000",
                                  reader_of(64) + ", input: opaque", reader_of(512) + ", input: first"});
  EXPECT_EQ(step_of(result, 1)["task_duration_us"], 9);
  EXPECT_LT(step_of(result, 2)["hbm_read_bytes"], 33 << 10);  // It was written all along, in two pieces.
  EXPECT_EQ(step_of(result, 3)["hbm_read_bytes"], kMib / 2);
}

TEST(Steps, EachRepeatHasOtherWeightsAndAWarmListTheSame) {
  EXPECT_EQ(run_list({reader_of(128)}, "repeat: 5\n").summary["hbm_read_bytes"], 5 * kMib / 8);
  EXPECT_EQ(run_list({reader_of(128)}, "repeat: 5\nl2: warm\n").summary["hbm_read_bytes"], 0);
  EXPECT_EQ(run_list({reader_of(1024)}, "repeat: 5\nl2: warm\n").summary["hbm_read_bytes"], 5 * kMib);
}

TEST(Steps, AddressesAreUsedAgainAfterTheLastReader) {
  // Each tensor takes 512 MiB, so three fit, and four do not.
  const std::string square = "matmul: {m: 16384, n: 16384, k: 16384}";
  const std::vector<std::string> chain{square, square + ", input: step1", square + ", input: step2",
                                       square + ", input: step3"};
  const std::string chip = "chip: {base: Ascend910B2, hbm_gib: 1.75}\n";
  const Plan planned = plan(parse_scenario(list_of(chain, chip)));
  const auto result_of_step = [&](std::size_t step) { return planned.sequence->launches[step].storages[2]; };
  EXPECT_EQ(result_of_step(2), result_of_step(0));
  EXPECT_NE(result_of_step(1), result_of_step(0));
  EXPECT_NE(result_of_step(3), result_of_step(1));

  std::vector<std::string> held = chain;
  held[3] = square + ", input: [step3, step1]";
  EXPECT_THAT(list_refusal(held, chip), HasSubstr("s.yaml:5: steps.step3: the tensors take 2 GiB"));
}

std::vector<std::string> random_chain(std::mt19937& random) {
  std::vector<std::string> steps;
  std::uint_fast32_t k = 128;
  for (std::uint_fast32_t left = 2 + random() % 3; left > 0; --left) {
    const std::uint_fast32_t n = 128 * (1 + random() % 5);
    steps.push_back(fmt::format("matmul: {{m: 128, n: {}, k: {}}}{}", n, k,
                                steps.empty() ? "" : fmt::format(", input: step{}", steps.size())));
    k = n;
  }
  steps.push_back(fmt::format("fixed_us: 1, reads_bytes: {}", 1 + random() % 500'000));
  return steps;
}

TEST(Steps, ReusingLaunchesAgreesWithSimulatingEach) {
  std::mt19937 random(17);
  for (int trial = 0; trial < 4; ++trial) {
    const std::string text = list_of(random_chain(random), kSmallL2 + "repeat: 20\n");
    const Plan planned = plan(parse_scenario(text));
    const Result reused = simulate_steps(planned);
    const Result each = simulate_steps(planned, {}, false);
    EXPECT_NEAR(ratio(reused.duration(), each.duration()), 1, 0.01) << text;
    EXPECT_NEAR(ratio(reused.counters.hbm_read, each.counters.hbm_read), 1, 1.0 / 32) << text;
    EXPECT_LT(reused.list->simulated_launches, each.list->simulated_launches) << text;
  }
}

TEST(Steps, SmallStepsAreReusedWhileL2FillsAndStillPayForItOnceItIsFull) {
  const std::vector<std::string> small{"matmul: {m: 64, n: 128, k: 64}",
                                       "matmul: {m: 64, n: 64, k: 128}, input: step1"};
  EXPECT_LE(run_list(small, "repeat: 30\n").list->simulated_launches, 4);
  const Plan planned = plan(parse_scenario(list_of(small, kSmallL2 + "repeat: 120\n")));
  const Result reused = simulate_steps(planned);
  const Result each = simulate_steps(planned, {}, false);
  EXPECT_LT(reused.list->simulated_launches, 12);
  EXPECT_NEAR(ratio(reused.duration(), each.duration()), 1, 0.01);
  EXPECT_EQ(reused.counters.hbm_read, each.counters.hbm_read);
  EXPECT_GT(reused.counters.hbm_written, 0_B);
}

TEST(Steps, AfterReusedLaunchesL2IsAsTheyLeftIt) {
  std::vector<std::string> steps(70, kProduct);
  steps.push_back(reader_of(512) + ", input: step70");
  steps.push_back(reader_of(512) + ", input: step60");
  const Result result = run_list(steps);
  EXPECT_LT(result.list->simulated_launches, 20);
  EXPECT_EQ(step_of(result, 70)["hbm_read_bytes"], 0);
  EXPECT_EQ(step_of(result, 71)["hbm_read_bytes"], kMib / 2);
}

TEST(Steps, AMillionRepeatsCostNoMoreLaunchesAndAreAllCounted) {
  const Result few = run_list({reader_of(1024), kProduct}, "repeat: 20\n");
  const Result many = run_list({reader_of(1024), kProduct}, "repeat: 1000003\n");
  EXPECT_EQ(many.list->simulated_launches, few.list->simulated_launches);
  EXPECT_EQ(many.summary["hbm_read_bytes"], 1000003 * (kMib + kMib / 8));
  EXPECT_LE(many.list->launches.size(), 10'002U);
}

TEST(Steps, OneStepInItsContextTakesWhatItDoesInTheList) {
  const std::string text = list_of(
      {reader_of(4096), "name: first, " + kProduct, "name: then, matmul: {m: 512, n: 64, k: 512}, input: first"});
  const ScenarioDocument document = parse_document(text, "s.yaml").with_only_step("then");
  const Result step = simulate(document.scenario());
  EXPECT_EQ(step.summary["hbm_read_bytes"], 64 << 10);
  EXPECT_EQ(step.duration().count, step_of(simulate(parse_scenario(text)), 2)["task_duration_us"]);
  const Scenario changed = parse_scenario(to_yaml(document.with("matmul.n", "128", "--set").scenario()));
  EXPECT_EQ(steps_of(*changed.workload)->steps[1].kind(), "matmul 512x512x64");
  EXPECT_EQ(steps_of(*changed.workload)->steps[2].kind(), "matmul 512x128x512");
}

TEST(Steps, BadListsAreRefusedAtTheirLine) {
  const std::string first = "name: first, " + kProduct;
  const std::vector<std::pair<std::string, std::string>> cases{
      {reader_of(512) + ", input: frist", "steps.step2.input: no earlier step is named 'frist'. Did you mean first?"},
      {reader_of(512) + ", input: step2", "only those above it"},
      {reader_of(256) + ", input: first", "'first' writes 512 KiB, and this step's `tensor` is 256 KiB"},
      {reader_of(1024) + ", input: {part_of: first}", "the sizes do not match"},
      {reader_of(512) + ", input: [first, first]", "the step has 1 input"},
      {reader_of(512) + ", input: first.a", "It writes c"},
      {first, "step 1 has this name too"},
      {"name: empty", "the step has no workload"},
      {kProduct + ", fixed_us: 3", "either simulated or has fixed_us"},
      {"fixed_us: 3, tiling: {cores: 1}", "either simulated or has fixed_us"},
      {"fixed_us: -3", "this is no duration"},
      {"fixed_us: 3, chip: 910B1", "only the whole scenario has this key"},
      {"fixed_us: 3, imput: first", "Did you mean input?"},
      {"matmul: {m: 512, n: 512, k: 64}, tiling: {cores: 99}", "steps.step2.tiling.cores"}};
  for (const auto& [step, words] : cases)
    EXPECT_THAT(list_refusal({first, step}), testing::AllOf(testing::StartsWith("s.yaml:4:"), HasSubstr(words)));
  EXPECT_THAT(input_error_of([] { parse_scenario(kSmallL2 + "steps: []"); }), HasSubstr("one or more steps"));
  EXPECT_THAT(input_error_of([] { parse_scenario(kSmallL2 + kProduct + "\nrepeat: 2"); }), HasSubstr("needs `steps`"));
}

TEST(Steps, SettingsReachStepsByNameByPatternOrAllAtOnce) {
  const ScenarioDocument document = parse_document(
      list_of({"name: q.proj, " + kProduct, "name: k_proj, " + kProduct, "name: out, " + kProduct, reader_of(64)}),
      "s.yaml");
  const auto changed_by = [&](const char* key) {
    const Scenario scenario = document.with(key, "128", "--set").scenario();
    std::string changed;
    for (const Step& step : steps_of(*scenario.workload)->steps)
      changed += step.kind() == "matmul 128x512x64" ? 'x' : '.';
    return changed;
  };
  EXPECT_EQ(changed_by("steps.q.proj.matmul.m"), "x...");
  EXPECT_EQ(changed_by("out.m"), "..x.");
  EXPECT_EQ(changed_by("steps.*proj.matmul.m"), "xx..");
  EXPECT_EQ(changed_by("matmul.m"), "xxx.");
  EXPECT_EQ(changed_by("repeat"), "....");
  EXPECT_THAT(input_error_of([&] { changed_by("steps.otu.matmul.m"); }), HasSubstr("Did you mean out?"));
  EXPECT_THAT(input_error_of([&] { changed_by("fixed_us"); }), HasSubstr("no step has this key"));
  EXPECT_THAT(input_error_of([&] { changed_by("matmul.mm"); }), HasSubstr("unknown key 'mm'"));
}

}  // namespace
}  // namespace cubesim
