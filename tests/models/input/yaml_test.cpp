#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "models/input/yaml_parser.h"
#include "models/input/yaml_writer.h"
#include "tests/support/refusal.h"

namespace cubesim {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string reparsed(const std::string& text) { return yaml_line(parse_yaml(text, "f.yaml").at(0)); }

std::string yaml_refusal(const std::string& text) {
  return input_error_of([&] { parse_yaml(text, "f.yaml"); });
}

TEST(Yaml, AMapsOwnKeysWinOverMergedOnesAndEarlierMergesOverLater) {
  EXPECT_EQ(reparsed("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}"),
            "{a: {x: 1, y: 1}, b: {y: 2, z: 2}, c: {x: 3, y: 1, z: 2}}");
}

TEST(Yaml, QuotesAndBracketsInsideTextAreOnlyText) {
  EXPECT_EQ(reparsed("a: it's [half open # and \"so\nb: |\n  '[{\n  \tx\nc: 'it''s ['"),
            R"({a: "it's [half open", b: "'[{\n\tx\n", c: "it's ["})");
  EXPECT_EQ(parse_yaml("a: rock\n  'n roll\n", "f.yaml").at(0).children.at(0).text, "rock 'n roll");
}

TEST(Yaml, WhatIsMendedBetweenValuesStaysInsideThem) {
  EXPECT_EQ(reparsed("// a: 0\na: |\n  // b\n\t\n  ```\n  \t# c\n\t# d\ne: '8\n  // 2'\n```"),
            R"({a: "// b\n\n```\n\t# c\n", e: 8 // 2})");
}

TEST(Yaml, AmbiguousTextIsRefusedByItsCauseAndLine) {
  EXPECT_THAT(yaml_refusal("a: 1\nb: 2\na: 3"), AllOf(StartsWith("f.yaml:3: duplicate key 'a'"), HasSubstr("line 1")));
  EXPECT_THAT(yaml_refusal("step_ka: 1\nstepKa: 2"), HasSubstr("the same as 'step_ka'"));
  EXPECT_THAT(yaml_refusal("a:\n\tb: 1"), StartsWith("f.yaml:2: this line is indented with a tab"));
  EXPECT_THAT(yaml_refusal("a: 1\nb: {c: 2\nd: 3\n"), StartsWith("f.yaml:2: the { that opens here is never closed"));
  EXPECT_THAT(yaml_refusal("a: 'open\nb: 2\n"), StartsWith("f.yaml:1: the ' that opens here"));
  EXPECT_THAT(yaml_refusal("a: 'b'\nc: \"open\nd: 2 # it's\n  "), StartsWith("f.yaml:2: the \" that opens here"));
  EXPECT_THAT(yaml_refusal("{\"a\": 1,\n \"b\": [1,\n 2"), StartsWith("f.yaml:2: the [ that opens here"));
  EXPECT_THAT(yaml_refusal("{\n\t\"a\": 1\n\t\"b\": 2}"), AllOf(StartsWith("f.yaml:3:"), HasSubstr("missing comma")));
  EXPECT_THAT(yaml_refusal("a:\n  b: 1\n\tc: 2"), StartsWith("f.yaml:3: this line is indented with a tab"));
  EXPECT_THAT(yaml_refusal("a: &x 1\n---\nb: *x"), StartsWith("f.yaml:3: this alias has no anchor"));
  EXPECT_THAT(yaml_refusal("a: &x [*x]"), HasSubstr("inside its own anchor"));
  EXPECT_THAT(yaml_refusal(std::string("a: 1\n\0\0", 7)), StartsWith("f.yaml:2: this is binary data"));
}

TEST(Yaml, AFullWidthCharacterThatBreaksTheSyntaxIsNamedWithItsLine) {
  EXPECT_THAT(yaml_refusal("chip：910B1\nmatmul: {m: 1}"), StartsWith("f.yaml:1: this line has a full-width colon"));
  EXPECT_THAT(yaml_refusal("# 注意：x\nchip：910B1\nname：乘"),
              StartsWith("f.yaml:2: this line has a full-width colon"));
  EXPECT_THAT(yaml_refusal("a: 一，二\nb: {m: 1，n: 2}"), StartsWith("f.yaml:2: this line has a full-width comma"));
  EXPECT_THAT(yaml_refusal("a: 1\nb:　2\nc: 3"), StartsWith("f.yaml:2: this line has a full-width space (U+3000)"));
  EXPECT_THAT(yaml_refusal("a: {m: 1｝\nb: 2"), AllOf(StartsWith("f.yaml:1:"), HasSubstr("'｝' (U+FF5D). Type '}'")));
  EXPECT_THAT(yaml_refusal("{\"a\": \"x，y\",\n\"b\"：1}\n]"),
              StartsWith("f.yaml:2: this line has a full-width colon"));
}

TEST(Yaml, ChinesePunctuationInTextIsOnlyText) {
  EXPECT_EQ(parse_yaml("a: 测试：M，N　（大）", "f.yaml").at(0).children.at(0).text, "测试：M，N　（大）");
  EXPECT_THAT(yaml_refusal("a: 一，二。 # x，y\n  b: 1"), HasSubstr("Check the indentation"));
}

std::vector<std::string> yaml_warnings(const std::string& text) {
  return warnings_in(parse_yaml(text, "f.yaml").at(0));
}

TEST(Yaml, ACommaThatMayGroupThousandsGetsAWarning) {
  EXPECT_THAT(yaml_warnings("a: 1\nb: {c: [128, 1,024]}"),
              testing::ElementsAre(AllOf(StartsWith("f.yaml:2:"), HasSubstr("read as [128, 1, 024]"))));
  for (const char* list : {"[16,384,2,048]", "[128, 1,536]", "[1,536, 64]"}) {
    EXPECT_EQ(yaml_warnings(list).size(), 1U) << list;
  }
  for (const char* list : {"[128,256,64]", "[1,128,64]", "[1, 024]", "[1,0]", "[1,0240]", "['1,024']", "a: 1,024"}) {
    EXPECT_EQ(yaml_warnings(list).size(), 0U) << list;
  }
}

TEST(Yaml, AValueInGbkGetsAWarningAndACommentNone) {
  EXPECT_THAT(yaml_warnings("# \xB4\xED\nname: \xB4\xED\xB7\xE5\nb: \xEF\xBF\xBD"),
              testing::ElementsAre(AllOf(StartsWith("f.yaml:2:"), HasSubstr("as UTF-8"))));
}

TEST(Yaml, AStrayCommaEndsInARefusal) { EXPECT_THAT(yaml_refusal("{a: 1},\n{a: 2}"), HasSubstr("stray comma")); }

TEST(YamlLimits, AliasesCannotMultiplyAFile) {
  std::string text = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level) {
    text += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", level, level - 1);
  }
  EXPECT_THAT(yaml_refusal(text), HasSubstr("CUBESIM_MAX_VALUES"));
}

TEST(YamlLimits, NestingIsLimitedInEveryStyle) {
  std::string dashes;
  std::string aliases = "a0: &a0 x\n";
  for (int level = 1; level < 100; ++level) {
    dashes += "- ";
    aliases += fmt::format("a{0}: &a{0} [*a{1}]\n", level, level - 1);
  }
  for (const std::string& text : {std::string(1'000'000, '['), dashes + "x", aliases}) {
    EXPECT_THAT(yaml_refusal(text), HasSubstr("CUBESIM_MAX_NESTING"));
  }
}

TEST(YamlLimits, CommasCountOnlyOutsideText) {
  setenv("CUBESIM_MAX_VALUES", "1000", 1);
  std::string items;
  for (int count = 0; count < 100'000; ++count) items += "1, ";
  EXPECT_THAT(yaml_refusal("[" + items + "1]"), HasSubstr("CUBESIM_MAX_VALUES"));
  setenv("CUBESIM_MAX_VALUES", "2000", 1);
  EXPECT_EQ(parse_yaml("{\"a\": \"" + items + "\"}", "f.yaml").at(0).children.at(0).text, items);
  unsetenv("CUBESIM_MAX_VALUES");
}

TEST(YamlLimits, TheVariableThatARefusalNamesRaisesTheLimit) {
  const std::string deep = std::string(40, '[') + std::string(40, ']');
  EXPECT_THAT(yaml_refusal(deep), HasSubstr("CUBESIM_MAX_NESTING"));
  setenv("CUBESIM_MAX_NESTING", "40", 1);
  EXPECT_EQ(json_line(parse_yaml(deep, "f.yaml").at(0)), deep);
  setenv("CUBESIM_MAX_NESTING", "lots", 1);
  EXPECT_THAT(yaml_refusal("a: 1"), StartsWith("CUBESIM_MAX_NESTING: 'lots'"));
  unsetenv("CUBESIM_MAX_NESTING");
}

TEST(YamlWriter, AnyTextReadsBackAsItself) {
  const std::vector<std::string> pieces{"a",        " ",    "\n",   "\t", "\r",  "#", ": ",     "'",      "\"",
                                        "\\",       "-",    "[",    "}",  "|",   "&", "~",      "null",   "---",
                                        "\xC2\xA0", "错峰", "\x1b", "//", "```", "🚀", "\uFEFF", "\\ud83d"};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (auto count = random() % 7; count > 0; --count) text += pieces[random() % pieces.size()];
    if (round % 2 == 0) text += '\n';
    Node map = map_node();
    map.add("key", text_node(text));
    for (const std::string& written : {yaml_document(map), json_line(map)}) {
      ASSERT_EQ(parse_yaml(written, "f.yaml").at(0).children.at(0).text, text) << written;
    }
  }
}

}  // namespace
}  // namespace cubesim
