#include "models/profile/profile.h"

#include <gmock/gmock.h>

#include <sstream>

#include "models/chip/catalog.h"
#include "models/input/spelling.h"
#include "models/input/yaml_writer.h"
#include "models/profile/import.h"
#include "models/profile/import_steps.h"
#include "models/scenario/document.h"
#include "models/scenario/steps/steps.h"
#include "models/scenario/writer.h"
#include "tests/support/operators.h"
#include "tests/support/refusal.h"

namespace cubesim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kProfileHeader =
    "OP Type,Input Shapes,Output Shapes,Input Data Types,Input Formats,Output Data Types,Output Formats,"
    "Task Duration(us),Block Num,HF32 Eligible,aicore_time(us),aic_total_cycles\n";

struct Launch {
  std::string inputs = "32,64;64,48";
  std::string output = "32,48";
  std::string type = "MatMulV2";
  std::string dtypes = "FLOAT16;FLOAT16;FLOAT";
  std::string formats = "ND;ND;ND";
  std::string result = "FLOAT16,ND";
  std::string figures = "10.5,2,NO,8,28800";

  [[nodiscard]] std::string row() const {
    return type + R"(,""")" + inputs + R"(""",""")" + output + R"(""",)" + dtypes + "," + formats + "," + result + "," +
           figures + "\n";
  }
};

Profile profile_of(const std::string& text) {
  std::istringstream csv(text);
  return read_profile(csv, "p.csv", builtin_chip("910B2"));
}

ProfiledOperator matmul_of(const Launch& launch) { return profile_of(kProfileHeader + launch.row()).operators.at(0); }

MatmulSpec spec_of(const ProfiledOperator& found) { return matmul_spec(found.recognised.workload); }

std::string profile_refusal(const std::string& text) {
  return input_error_of([&] { profile_of(text); });
}

std::string imported_yaml(const std::string& text) {
  return to_yaml(
      import_scenarios(profile_of(text), builtin_platform("910B2"), Confidence::kLow).operators.at(0).scenario);
}

TEST(Profile, TransposesFollowFromTheShapes) {
  const MatmulSpec linear = spec_of(matmul_of({"32,9216;4096,9216;4096", "32,4096"}));
  EXPECT_EQ(linear.shape, (Mnk{32, 4096, 9216}));
  EXPECT_TRUE(!linear.a.transpose && linear.b.transpose);
  EXPECT_EQ(linear.bias, DType::kFp32);

  const MatmulSpec gradient = spec_of(matmul_of({"4096,1024;4096,3072;", "1024,3072"}));
  EXPECT_EQ(gradient.shape, (Mnk{1024, 3072, 4096}));
  EXPECT_TRUE(gradient.a.transpose && !gradient.b.transpose && !gradient.bias);

  EXPECT_TRUE(matmul_of({"4096,1024;4096,1024", "4096,4096"}).recognised.assumptions.empty());
  const ProfiledOperator square = matmul_of({"32,4096;4096,4096", "32,4096"});
  EXPECT_FALSE(spec_of(square).b.transpose);
  EXPECT_THAT(square.recognised.assumptions, ElementsAre(HasSubstr("B is square")));
}

TEST(Profile, NzShapesAreUndoneAndGiveWayToUnpaddedFigures) {
  const MatmulSpec all = spec_of(matmul_of({.inputs = "9496,256,16,16;64,256,16,16",
                                            .output = "64,9496,16,16",
                                            .formats = "FRACTAL_NZ;FRACTAL_NZ",
                                            .result = "FLOAT16,FRACTAL_NZ"}));
  EXPECT_EQ(all.shape, (Mnk{151936, 1024, 4096}));
  EXPECT_TRUE(all.a.transpose && all.c.format == Format::kNz);
  EXPECT_EQ(spec_of(matmul_of({.inputs = "5,100;3,7,16,16", .output = "5,40", .formats = "ND;FRACTAL_NZ"})).shape,
            (Mnk{5, 40, 100}));
}

TEST(Profile, BatchesQuantisationAndHf32AreRead) {
  EXPECT_EQ(spec_of(matmul_of({"2,3,32,64;2,3,64,48", "2,3,32,48", "BatchMatMul"})).batch, 6);
  EXPECT_EQ(spec_of(matmul_of({"3,32,64;64,48", "3,32,48", "BatchMatMulV2"})).shape.m, 96);
  EXPECT_FALSE(spec_of(matmul_of({"32,64;64,48;48", "32,48", "QuantBatchMatmulV3", "INT8;INT8;UINT64"})).bias);
  EXPECT_EQ(spec_of(matmul_of({.dtypes = "FLOAT;FLOAT", .figures = "9,2,YES"})).b.dtype, DType::kHf32);
}

TEST(Profile, RepeatsGiveTheirMedianWithoutImpossibleCoreTimes) {
  const Profile profile = profile_of(kProfileHeader + Launch{.figures = "90,2,NO,0"}.row() + Launch{}.row() +
                                     Launch{.type = "Sort"}.row() + Launch{.figures = "11,2,NO,12"}.row());
  ASSERT_EQ(profile.operators.size(), 1U);
  EXPECT_EQ(profile.operators[0].medians,
            (std::map<std::string, double>{{"task_duration_us", 11}, {"aic_time_mean_us", 8}}));
  EXPECT_EQ(profile.operators[0].total_time.count, 111.5);
  EXPECT_EQ(profile.total_time.count, 122);
  EXPECT_EQ(profile.others.at("Sort").time.count, 10.5);
}

TEST(Profile, TheMedianOfManyLaunchesIsExactInAnyEncoding) {
  std::string text = kProfileHeader;
  for (int index = 0; index < 2000; ++index) text += Launch{.figures = std::to_string(1 + index * 7919 % 2000)}.row();
  std::string wide;
  for (const char letter : text) wide += {'\0', letter};
  for (const std::string& file : {text, wide}) {
    EXPECT_EQ(profile_of(file).operators.at(0).medians.at("task_duration_us"), 1000.5);
  }
}

TEST(Profile, SkippedRowsHaveALineAndAReason) {
  const std::string permuted = Launch{.type = "TransposeBatchMatMul"}.row();
  std::vector<std::string> texts;
  const Profile profile =
      profile_of(kProfileHeader + permuted + "\n" + Launch{"81920,1536;8192,4096", "1536,4096"}.row() + permuted +
                 Launch{}.row() + Launch{.figures = "N/A"}.row());
  texts.reserve(profile.skipped.size());
  for (const SkippedRows& rows : profile.skipped) {
    texts.push_back(skipped_text(rows));
  }
  EXPECT_THAT(texts, ElementsAre(HasSubstr("2 rows from line 2: 'TransposeBatchMatMul': its permutations"),
                                 HasSubstr("1 row at line 4: 'MatMulV2': the shapes fit no product"),
                                 HasSubstr("no duration")));
}

TEST(Profile, AFileWithoutMatmulsSaysWhatToGiveInstead) {
  EXPECT_THAT(profile_refusal("Name,Type,Duration(us)\naclnnMm_MatMulV2,N/A,3\naclnnMatmul_MemSet,N/A,1"),
              HasSubstr("(1) have no shapes. Profile again"));
  EXPECT_THAT(profile_refusal(kProfileHeader + Launch{.type = "Sort"}.row()),
              HasSubstr("simulates among its 1 launches"));
  EXPECT_THAT(profile_refusal(kProfileHeader + "matmul_custom,N/A,N/A,N/A,N/A,N/A,N/A,300,24"),
              testing::AllOf(HasSubstr("'matmul_custom' was launched directly"), HasSubstr("its source"),
                             testing::Not(HasSubstr("again"))));
  EXPECT_THAT(profile_refusal("block_id,sub_block_id,aic_time(us),\n"), HasSubstr("msOpProf"));
  EXPECT_THAT(profile_refusal(""), HasSubstr("empty"));
  EXPECT_THAT(profile_refusal(std::string("PK\3\4\0\0", 6)), HasSubstr("not a text file"));
  EXPECT_THAT(profile_refusal(kProfileHeader + Launch{}.row() + "MatMul,\"32"),
              HasSubstr("p.csv:3: this row never ends"));
  EXPECT_THAT(profile_refusal(kProfileHeader + Launch{.figures = "\"1,234\""}.row()),
              HasSubstr("may be a decimal one"));
}

TEST(Profile, ASpreadsheetsCopyGivesTheSameScenario) {
  const std::string clean = kProfileHeader + Launch{}.row();
  std::string header = kProfileHeader;
  std::replace(header.begin(), header.end(), ',', ';');
  std::string wide = "\xFF\xFE";
  for (const char letter : clean) wide += {letter, '\0'};
  for (const std::string& variant :
       {"\xEF\xBB\xBF" + clean, lower_case(clean), wide, "My profile,,\r\n,,\r\n" + clean + ",,,\r\n",
        "sep=;\n" + header +
            R"(MatMulV2;"32,64;64,48";32,48;"FLOAT16;FLOAT16";"ND;ND";FLOAT16;ND;10,50;2;NO;8;28800)"}) {
    EXPECT_EQ(imported_yaml(variant), imported_yaml(clean));
  }
}

TEST(Profile, ScenariosCarryTheBlocksAndDoubtAWrongChip) {
  const Profile profile = profile_of(kProfileHeader + Launch{}.row() + Launch{.result = "FLOAT,ND"}.row());
  const Import imported = import_scenarios(profile, builtin_platform("910B2"), Confidence::kMedium);
  EXPECT_EQ(matmul_spec(imported.operators.at(0).scenario.workload).tiling.cores, 2);
  EXPECT_EQ(imported.operators.at(1).scenario.name, "matmulv2-32x48x64-fp16-2");
  EXPECT_TRUE(imported.warnings.empty());
  EXPECT_THAT(import_scenarios(profile, builtin_platform("910B4"), Confidence::kLow).warnings,
              ElementsAre(HasSubstr("1.80 GHz")));
}

ImportedSteps steps_from(const std::string& text, ProfileOptions options = {}) {
  std::istringstream csv(text);
  options.keeps_tasks = true;
  const Profile profile = read_profile(csv, "p.csv", builtin_chip("910B2"), options);
  return import_steps(profile, import_scenarios(profile, builtin_platform("910B2"), Confidence::kLow));
}

std::vector<std::string> inputs_of(const ImportedSteps& made) {
  std::vector<std::string> all;
  for (const Step& step : steps_of(*made.scenario.workload)->steps) {
    std::string& text = all.emplace_back(step.name + ":");
    for (const StepInput& input : step.inputs) text += (input.is_part ? " part of " : " ") + input.source;
  }
  return all;
}

TEST(ProfileAsSteps, InputsFollowFromSizesAndTypes) {
  const std::string text = kProfileHeader + Launch{}.row() +
                           Launch{"2,16,48", "32,48;32,48", "Sort", "FLOAT16", "ND", "FLOAT16;INT32,ND"}.row() +
                           Launch{"32,48;48,80", "32,80"}.row() + Launch{"16,32;32,80", "16,80"}.row() +
                           Launch{"16,80;80,8", "16,8", "MatMulV2", "DT_BF16;DT_BF16", "ND;ND", "DT_BF16,ND"}.row();
  const ImportedSteps made = steps_from(text);
  EXPECT_THAT(inputs_of(made), ElementsAre("matmulv2-2:", "sort-3: matmulv2-2", "matmulv2-4: part of sort-3",
                                           "matmulv2-5:  matmulv2-4", "matmulv2-6:"));
  const std::vector<Step>& steps = steps_of(*made.scenario.workload)->steps;
  EXPECT_EQ(steps[1].fixed, Microseconds{10.5});
  EXPECT_EQ(steps[1].writes, Bytes{32 * 48 * (2 + 4)});
  EXPECT_EQ(steps[2].measured.value().figures.at("task_duration_us"), 10.5);
  EXPECT_FALSE(made.overlap);

  const std::string brief = yaml_document(short_steps_node(made.scenario));
  EXPECT_THAT(brief, HasSubstr("matmul: {m: 32, n: 48, k: 64}"));
  EXPECT_EQ(to_yaml(parse_scenario(brief)), to_yaml(made.scenario));
  EXPECT_THAT(inputs_of(steps_from(text, {.first_line = 4, .last_line = 4})), ElementsAre("matmulv2-4:"));
}

TEST(ProfileAsSteps, TasksGoByTheirStartsAndStreamsAreAccountedFor) {
  const std::string product = R"(MatMul,"32,64;64,48","32,48",FLOAT16;FLOAT16,FLOAT16,2,)";
  const ImportedSteps made = steps_from(
      "Type,Input Shapes,Output Shapes,Input Data Types,Output Data Types,Stream ID,Start Time(us),Duration(us)\n" +
      product + "1764246877074030.25\t,10\n" + product + "1764246877074000.00\t,10\n" +
      "hcom_allReduce_,N/A,N/A,N/A,N/A,N/A,1764246877074006.50\t,20\n");
  EXPECT_THAT(inputs_of(made), ElementsAre("matmul-3:", "hcom_allreduce-4:", "matmul-2:"));
  EXPECT_EQ(made.communication, Microseconds{20});
  EXPECT_EQ(made.simulated_time, Microseconds{20});
  EXPECT_EQ(made.overlap, Microseconds{3.5});
  EXPECT_EQ(made.idle, Microseconds{3.75});
}

}  // namespace
}  // namespace cubesim
