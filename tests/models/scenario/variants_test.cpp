// Files as people really write them give the same scenario as a clean one.
#include <gtest/gtest.h>

#include "models/scenario/document.h"
#include "models/scenario/writer.h"

namespace cubesim {
namespace {

const std::string kCleanFile = R"(chip: Ascend910B1
matmul:
  m: 8192
  n: 10
  k: 64
  a: {dtype: fp16, transpose: true}
  b: {dtype: fp16, transpose: true}
tiling: {cores: 4, single_core: [128, 16, 64], base: [64, 16, 32], step_ka: 2, iterate_order: n}
schedule: {template: mdl, k_stagger: true}
)";

std::string clean_file_with(const std::string& from, const std::string& to) {
  std::string text = kCleanFile;
  EXPECT_NE(text.find(from), std::string::npos) << from;
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string widened(const std::string& ascii, std::size_t width, bool big_endian) {
  std::string bytes(ascii.size() * width, '\0');
  for (std::size_t i = 0; i < ascii.size(); ++i) bytes[i * width + (big_endian ? width - 1 : 0)] = ascii[i];
  return bytes;
}

void expect_all_read_as_clean(const std::vector<std::string>& variants) {
  const std::string clean = to_yaml(parse_scenario(kCleanFile));
  for (const std::string& variant : variants) EXPECT_EQ(to_yaml(parse_scenario(variant)), clean) << variant;
}

TEST(ScenarioVariants, EncodingsAndLineEnds) {
  expect_all_read_as_clean({"\xEF\xBB\xBF" + kCleanFile, clean_file_with("\n", "\r\n"), clean_file_with("\n", "\r"),
                            "\xFF\xFE" + widened(clean_file_with("\n", "\r\n"), 2, false),
                            "\xFE\xFF" + widened(kCleanFile, 2, true), widened(kCleanFile, 2, false),
                            widened(kCleanFile, 4, false), widened(kCleanFile, 4, true),
                            "# GBK: \xB4\xED\xB7\xE5\n" + kCleanFile});
}

TEST(ScenarioVariants, SpacesAndEmptyDocuments) {
  expect_all_read_as_clean({clean_file_with("\n", "  \n"), clean_file_with("\n", "\t\n"),
                            clean_file_with("\n", "\n\t\n"), clean_file_with("\n", "\n\t# note\n"),
                            clean_file_with(": ", ":\t"), clean_file_with(" ", "\xC2\xA0"),
                            "---\n---\n# none\n---\n" + kCleanFile + "---\n", "%YAML 1.2\n---\n" + kCleanFile + "...\n",
                            kCleanFile + "measured:\nl2: ~"});
}

TEST(ScenarioVariants, FencesAndCommentsFromOtherFormats) {
  expect_all_read_as_clean({"```yaml\n" + kCleanFile + "```\n", "// it's mine\n" + kCleanFile});
}

TEST(ScenarioVariants, SpellingsOfNamesAndValues) {
  expect_all_read_as_clean(
      {clean_file_with("Ascend910B1", "910b1"), clean_file_with("matmul", "MatMul"), clean_file_with("  m:", "  M:"),
       clean_file_with("mdl", "MDL"), clean_file_with("fp16", "half"), clean_file_with("fp16", "FLOAT16"),
       clean_file_with("true", "yes"), clean_file_with("true", "On"), clean_file_with("8192", "8_192"),
       clean_file_with("8192", "'8192'"), clean_file_with("10\n", "010\n"), clean_file_with("k_stagger", "k-stagger")});
}

TEST(ScenarioVariants, TheVendorsSpellings) {
  expect_all_read_as_clean(
      {clean_file_with("cores", "usedCoreNum"), clean_file_with("step_ka", "stepKa"),
       clean_file_with("base: [64, 16, 32]", "baseK: 32, baseM: 64, baseN: 16"),
       clean_file_with("single_core: [128, 16, 64]", "singleCoreM: 128, singleCoreN: 16, singleCoreK: 64"),
       clean_file_with("iterate_order: n", "iterateOrder: 1"), clean_file_with("k_stagger", "enableKdimReorderLoad")});
}

TEST(ScenarioVariants, AnchorsMergesAndJson) {
  expect_all_read_as_clean(
      {"operand: &in {dtype: fp16, transpose: true}\n" + clean_file_with("{dtype: fp16, transpose: true}", "*in"),
       "x-common: &in {dtype: bf16, transpose: true}\n" + clean_file_with("fp16, transpose: true", "fp16, <<: *in"),
       "{\n\t\"chip\":\"Ascend910B1\",\n\t\"matmul\":{\"m\":8192,\"n\":10,\"k\":64,\n\t\t\"a\":{\"transpose\":true},"
       "\"b\":{\"transpose\":true}},\n\t\"tiling\":{\"cores\":4,\"single_core\":[128,16,64],\"base\":[64,16,32],"
       "\"step_ka\":2,\"iterate_order\":\"n\"},\n\t\"schedule\":{\"template\":\"mdl\",\"k_stagger\":true}\n}"});
}

TEST(ScenarioVariants, JsonEscapesOutsideTheBasicPlane) {
  EXPECT_EQ(parse_scenario(R"({"name": "\ud83d\ude80 \\ud83d", "chip": "910B1", "kernel": ""})").name, "🚀 \\ud83d");
}

TEST(Constants, WithANameThatCouldNotBeWrittenBackAreRefused) {
  const std::string text = "chip: 910B1\nkernel: 'aiv(1) { }'\nconstants: {" + std::string(200, 'N') + ": 1}";
  EXPECT_THROW(parse_scenario(text), InputError);
}

}  // namespace
}  // namespace cubesim
