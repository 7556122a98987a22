#include <gmock/gmock.h>

#include "models/scenario/document.h"
#include "models/scenario/writer.h"
#include "tests/support/operators.h"
#include "tests/support/refusal.h"

namespace cubesim {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

const std::string kSmallMatmul = "chip: 910B1\nmatmul: {m: 1, n: 2, k: 3}\n";

MatmulSpec matmul_in(const std::string& text) { return matmul_spec(parse_scenario(text).workload); }

std::string scenario_refusal(const std::string& text) {
  return input_error_of([&] { parse_scenario(text, "s.yaml"); });
}

TEST(ScenarioReader, TwoLinesAreAWholeScenario) {
  const Scenario scenario = parse_scenario(kSmallMatmul, "dir/decode.yaml");
  const auto& matmul = matmul_spec(scenario.workload);
  EXPECT_EQ(scenario.name, "decode");
  EXPECT_EQ(matmul.shape, (Mnk{1, 2, 3}));
  EXPECT_EQ(matmul.tiling, Tiling{});
  EXPECT_EQ(matmul.schedule, Schedule{});
  EXPECT_FALSE(matmul.bias || scenario.measured || scenario.l2.warm);
}

TEST(ScenarioReader, TheResultAndTheBiasFollowTheInputsType) {
  const MatmulSpec int8 = matmul_in("chip: 910B1\nmatmul: {m: 1, n: 1, k: 1, a: int8, b: int8, bias: true}");
  const MatmulSpec bf16 = matmul_in("chip: 910B1\nmatmul: {m: 1, n: 1, k: 1, a: bf16, b: bf16, bias: true}");
  EXPECT_EQ(int8.c.dtype, DType::kInt32);
  EXPECT_EQ(int8.bias, DType::kInt32);
  EXPECT_EQ(bf16.c.dtype, DType::kBf16);
  EXPECT_EQ(bf16.bias, DType::kFp32);
}

TEST(ScenarioReader, EveryKeyOfTilingAndScheduleReachesItsField) {
  const MatmulSpec matmul = matmul_in(kSmallMatmul + R"(
tiling: {cores: 3, single_core: [4, 5, 6], base: [7, 8, 9], step_m: 10, step_n: 11, step_ka: 12, step_kb: 13,
         depth_a1: 14, depth_b1: 15, db_l0a: 1, db_l0b: 2, db_l0c: 1, iterate_order: n}
schedule: {template: norm, mode: kfc, aiv_per_aic: 1, ibshare: b, iterate: tile, async: true, k_stagger: true,
           l2_tiling: {rounds: [2, 3]}, swizzle: {offset: 4, direction: 1}, unit_flag: false, constant_tiling: true,
           preload: n, epilogue: leaky_relu})");
  EXPECT_EQ(matmul.tiling, (Tiling{3, Mnk{4, 5, 6}, Mnk{7, 8, 9}, 10, 11, 12, 13, 14, 15, 1, 2, 1, Axis::kN}));
  EXPECT_EQ(matmul.schedule, (Schedule{"norm",
                                       Mode::kKfc,
                                       1,
                                       IbShare::kB,
                                       Iterate::kTile,
                                       true,
                                       true,
                                       {L2Tiling::Form::kRounds, 2, 3},
                                       Swizzle{4, 1},
                                       false,
                                       true,
                                       Preload::kN,
                                       Epilogue::kLeakyRelu}));
  Scenario scenario = parse_scenario(kSmallMatmul);
  scenario.workload = operator_for(matmul);
  for (const std::string& written : {to_yaml(scenario), to_json_text(scenario)}) {
    EXPECT_EQ(matmul_in(written).tiling, matmul.tiling);
    EXPECT_EQ(matmul_in(written).schedule, matmul.schedule);
  }
}

TEST(ScenarioReader, EveryKeyOfACopyIsReadAndWritten) {
  const std::string copy =
      "copy:\n  unit: aiv\n  cores: 2\n  tensor: {shape: [30, 40], dtype: fp32, l2: bypass}\n  tile: [5, 6]\n"
      "  sharing: rotated\n  repeats: 7\n  column_groups: 8\n";
  const Scenario scenario = parse_scenario("chip: 910B1\n" + copy);
  const auto& spec = copy_spec(scenario.workload);
  EXPECT_THAT((std::array{spec.rows, spec.cols, spec.tile_rows, spec.tile_cols, spec.repeats, spec.column_groups}),
              testing::ElementsAre(30, 40, 5, 6, 7, 8));
  EXPECT_THAT(to_yaml(scenario), HasSubstr(copy));
}

TEST(ScenarioReader, AKernelKnowsWhereItsTextStarts) {
  const Scenario scenario = parse_scenario("chip: 910B1\nkernel: |  # mine\n\n    first\n      second\n", "s.yaml");
  const auto& kernel = kernel_spec(scenario.workload).source;
  EXPECT_EQ(kernel.text, "\nfirst\n  second\n");
  EXPECT_EQ(kernel.start.line, 3);
  EXPECT_EQ(kernel.start.column, 5);
}

TEST(ScenarioReader, RemembersTheLineOfEachKey) {
  const SourceMap source = parse_scenario(kSmallMatmul + "tiling:\n  cores: 2\n  base: [16, 16, 16]\n").source;
  EXPECT_EQ(source.find("tiling.base").line, 5);
  EXPECT_EQ(source.find("tiling.step_ka").line, 3);
  EXPECT_EQ(source.find("schedule.mode").line, 1);
}

TEST(ScenarioReader, RefusalsNameTheFileTheLineTheKeyAndTheRemedy) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"schedule: {k_stager: true}", "s.yaml:3: schedule: unknown key 'k_stager'. Did you mean k_stagger?"},
      {"tilling: {}", "s.yaml:3: unknown key 'tilling'. Did you mean tiling?"},
      {"schedule: {mode: kcf}", "s.yaml:3: schedule.mode: unknown value 'kcf'. Did you mean kfc?"},
      {"tiling: {cores: 0}", "s.yaml:3: tiling.cores: '0' is not positive."},
      {"tiling: {cores: -4}", "s.yaml:3: tiling.cores: '-4' is not positive."},
      {"tiling: {cores: 1.5}", "s.yaml:3: tiling.cores: '1.5' is not a whole number. Use 1 or 2."},
      {"tiling: {cores: 8.000}", "s.yaml:3: tiling.cores: '8.000' is ambiguous. Write 8 or 8000."},
      {"tiling: {cores: 1e30}", "s.yaml:3: tiling.cores: '1e30' is too large; the limit is 16777216"},
      {"tiling: {cores:4}", "s.yaml:3: tiling: unknown key 'cores:4'. Write key: value"},
      {"tiling: {cores: 1,024}", "s.yaml:3: tiling: unknown key '024'. Write numbers without commas"},
      {"tiling: {base: [1, 2]}", "s.yaml:3: tiling.base: expected a list of 3 sizes, but found a list of 2."},
      {"tiling: {baseM: 16, baseN: 16}", "s.yaml:3: tiling.base.k: a value is required."},
      {"tiling: {base: [1, 1, 1], baseM: 16}", "s.yaml:3: duplicate key 'baseM'"},
      {"tiling: {cores: 1, usedCoreNum: 2}", "s.yaml:3: duplicate key 'usedCoreNum', which means the same as 'cores'"},
      {"tiling: {db_l0c: 3}", "s.yaml:3: tiling.db_l0c: '3' is out of range. Use 1 or 2."},
      {"schedule: {k_stagger: maybe}", "s.yaml:3: schedule.k_stagger: expected true or false"},
      {"schedule: {l2_tiling: [2, 1]}", "s.yaml:3: schedule.l2_tiling: this is not one of its forms."},
      {"copy: {}", "s.yaml:3: copy: the scenario already has `matmul`."},
      {"version: 2", "s.yaml:3: version: "},
      {"measured: {task_duration: 1}",
       "s.yaml:3: measured: unknown key 'task_duration'. Did you mean task_duration_us?"},
  };
  for (const auto& [line, message] : cases) EXPECT_THAT(scenario_refusal(kSmallMatmul + line), StartsWith(message));
  EXPECT_THAT(scenario_refusal("chip: 910B1"), HasSubstr("no workload"));
  EXPECT_THAT(scenario_refusal("# nothing\n---\n"), HasSubstr("holds no scenario"));
  EXPECT_THAT(scenario_refusal("just words"), HasSubstr("not a scenario"));
}

TEST(ScenarioOverrides, ChangeOneKeyAndKeepItsNeighbours) {
  const ScenarioDocument original =
      parse_documents("chip: 910B1\nmatmul: {m: 1, n: 2, k: 3, b: bf16}\ntiling: {base: [16, 32, 48], usedCoreNum: 2}",
                      "s")
          .at(0);
  const Scenario changed = original.with("tiling.baseN", "64", "--set")
                               .with("matmul.b.transpose", "true", "--set")
                               .with("tiling.cores", "null", "--set")
                               .with("Schedule.l2_tiling.block", "[2, 3]", "--set")
                               .with("chip.l2_mib", "96", "--set")
                               .scenario();
  const auto& matmul = matmul_spec(changed.workload);
  EXPECT_EQ(matmul.tiling, (Tiling{.base = Mnk{16, 64, 48}}));
  EXPECT_TRUE(matmul.b.transpose);
  EXPECT_EQ(matmul.b.dtype, DType::kBf16);
  EXPECT_EQ(matmul.schedule.l2_tiling, (L2Tiling{L2Tiling::Form::kBlock, 2, 3}));
  EXPECT_EQ(changed.chip.l2_size, 96_MiB);
  EXPECT_EQ(matmul_spec(original.scenario().workload).tiling.cores, 2);
}

TEST(ScenarioOverrides, FaultsNameTheFlag) {
  const auto refusal = [](const char* key, const char* value) {
    return input_error_of(
        [&] { return parse_documents(kSmallMatmul, "s").at(0).with(key, value, "--set").scenario(); });
  };
  EXPECT_THAT(refusal("matmul.m", "0"), StartsWith("--set: matmul.m: '0' is not positive"));
  EXPECT_EQ(refusal("k_stagger", "true"), "--set: unknown key 'k_stagger'. Did you mean schedule.k_stagger?");
  EXPECT_THAT(refusal("matmul.m.x", "1"), HasSubstr("has no keys of its own"));
  EXPECT_THAT(refusal("matmul.m", ""), HasSubstr("the value is missing"));
  EXPECT_THAT(refusal("tiling.base", "[1, 2"), StartsWith("--set: the [ that opens here"));
}

}  // namespace
}  // namespace cubesim
