#include <gmock/gmock.h>

#include "tests/support/kernel_texts.h"
#include "tests/support/refusal.h"

namespace cubesim {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

template <typename Op>
std::vector<Op> emitted(const std::string& text, std::size_t core = 0) {
  std::vector<Op> found;
  CallbackSink sink([&](const Instruction& instruction, int /*line*/) {
    if (const auto* op = std::get_if<Op>(&instruction)) found.push_back(*op);
  });
  compiled(text).programs.at(core).program(sink);
  return found;
}

std::vector<double> scalar_cycles(const std::string& body, std::size_t core = 0) {
  std::vector<double> cycles;
  for (const ScalarWork& work : emitted<ScalarWork>("const t = [5, 7,\n 9]\naic(3) {\n" + body + "\n}", core)) {
    cycles.push_back(work.cycles.count);
  }
  return cycles;
}

std::string text_refusal(const std::string& text) {
  return input_error_of([&] { compiled(text); });
}

std::string repeated_text(const std::string& piece, int times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

TEST(KernelLanguage, OperatorsHaveTheirPrecedence) {
  const std::vector<std::pair<std::string, double>> cases{{"2 + 3 * 4", 14},        {"20 - 5 - 3", 12},
                                                          {"-7 / 2", -3},           {"-7 % 3", -1},
                                                          {"1 << 2 + 1", 8},        {"5 & 1 == 1", 1},
                                                          {"6 ^ 3 | 8", 13},        {"1 < 2 && 2 <= 1 || !0", 1},
                                                          {"0 ? 1 / 0 : 4", 4},     {"0 && 1 / 0", 0},
                                                          {"ceil_div(7, 2)", 4},    {"round_up(17, 16)", 32},
                                                          {"min(3, max(1, 2))", 2}, {"0x10 + 8_192 + 010", 8218},
                                                          {"1e3 + t[2]", 1009},     {"AICS + cores", 27}};
  for (const auto& [expression, value] : cases) {
    EXPECT_THAT(scalar_cycles("scalar(" + expression + ")"), ElementsAre(value)) << expression;
  }
}

TEST(KernelLanguage, CyclesKeepEveryDigit) {
  EXPECT_THAT(scalar_cycles("scalar(0.30000000000000004); scalar(1.5e-07)"), ElementsAre(0.1 + 0.2, 1.5e-7));
}

TEST(KernelLanguage, LoopsBranchesAndProceduresRunForEachCore) {
  const std::string body = R"(let sum = 0
    def note(x) { sum = sum + x }  // Sees what is defined above it.
    for i in core..6 step 2 {
      if i == 0 { scalar(100) } else if i < 3 { note(i) }
      else { note(x=10 * i) }
    }
    scalar(sum))";
  EXPECT_THAT(scalar_cycles(body, 0), ElementsAre(100, 42));
  EXPECT_THAT(scalar_cycles(body, 1), ElementsAre(81));
}

TEST(KernelLanguage, SubscriptsBecomeBytes) {
  const std::vector<CopyIn> copies = emitted<CopyIn>(R"(tensor x: half[64, 100]
    buffer first: L1 byte[33]
    buffer slots: L1 fp16[2, 8, 16]
    aic(1) { data_copy(slots[1, 2:4], x[3 +: 2, 84:], nd2nz) })");
  ASSERT_EQ(copies.size(), 1U);
  EXPECT_EQ(copies[0].source, (GmRegion{0, 2, 768_B, 32_B, 200_B}));
  EXPECT_EQ(copies[0].target, (LocalSpan{Buffer::kL1, 64_B + 256_B + 64_B, 64_B}));
  EXPECT_TRUE(copies[0].nd_to_nz);
}

TEST(KernelLanguage, AivsFillTheirGroups) {
  EXPECT_EQ(compiled("aiv(4) {}\naic(2) {}").programs.back().core, (CoreId{CoreKind::kAiv, 3, 1, 1}));
  EXPECT_EQ(compiled("aic(2) {}\naiv(2) {}").programs.back().core, (CoreId{CoreKind::kAiv, 1, 1, 0}));
}

TEST(KernelLanguage, AMistakeNamesItsPlaceAndWhatWasExpected) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"aic(1) {\n  scalar(1 +)\n}", "k:2:13: kernel: expected a number, a name or '(', but found ')'"},
      {"aic(1) {\n  scalar(1\n  scalar(2)\n}", "k:2:11: kernel: expected ',' or ')', but found the end of the line"},
      {"aic(1) {\n  for i 0..2 {}\n}", "k:2:9: kernel: expected 'in'"},
      {"aic(1) {\n  scalar(1)", "k:1:1: kernel: expected a '}'"},
      {"aic(1) { set_flg(M_FIX) }", "Did you mean set_flag?"},
      {"aic(1) { set_flag(M_FIX, 8) }", "id of set_flag is 8, but must be from 0 to 7"},
      {"const rows = 1\naic(row) {}", "k:2:5: kernel: 'row' is not defined. Did you mean rows?"},
      {"aic(25) {}", "from 1 to 24 AICs, not 25"},
      {"aic(1) { core = 1 }", "cannot change"},
      {"aic(1) { def f() { f() } }", "cannot call itself"},
      {"aic(1) { else {} }", "follows no if"},
      {"buffer x: L0A fp16[16, 16] at 32", "multiple of 512 B"},
      {"", "has no program"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(text_refusal(text), HasSubstr(message));
}

TEST(KernelLanguage, RunawayArithmeticAndLoopsAreRefusedBeforeAnythingRuns) {
  std::string doubling = "aic(1) {\ndef f0() { scalar(1) }\n";
  for (int level = 1; level < 20; ++level) {
    doubling +=
        "def f" + std::to_string(level) + "() {" + repeated_text("f" + std::to_string(level - 1) + "();", 9) + "}\n";
  }
  const std::vector<std::pair<std::string, std::string>> cases{
      {"aic(1) { for i in 0..1e12 {} }", "about 1e+12 statements"},
      {"aic(1) { for i in 0..1e6 { for j in 0..1e6 { scalar(1) } } }", "about 2e+12 statements"},
      {doubling + "f19() }", "CUBESIM_MAX_INSTRUCTIONS"},
      {"aic(4) { for i in 0..9 { scalar(1 / (i + core - 11)) } }", "division by zero (core = 3, i = 8)"},
      {"const x = 4611686018427387904 * 2", "overflows"},
      {"const x = (-9223372036854775807 - 1) / -1", "overflows"},
      {"const x = 9223372036854775808", "overflows"},
      {"tensor x: fp16[1e9, 1e9]", "of HBM"},
      {"aic(1) { for i in 0..2 step 0 {} }", "step must be at least 1"},
      {"const x = " + repeated_text("(", 100000), "nested more than"},
      {"const x = " + repeated_text("-", 100000), "nested more than"},
      {"const x = 1" + repeated_text("+1", 100000), "too long"},
      {"aic(1) {" + repeated_text("if 1 {", 100000), "nested more than"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(text_refusal(text), HasSubstr(message));
}

TEST(KernelLanguage, AnAccessOutsideItsArrayIsAFault) {
  EXPECT_EQ(kernel_fault_of([] {
              compiled("tensor x: fp16[8, 16]\nbuffer y: UB fp16[64]\naiv(3) {\ndata_copy(y, x[4 * core +: 4])\n}");
            }),
            "k:4:14: out of bounds: 8:12 in dimension 1 is outside x[8, 16] (line 1) (core = 2).");
  EXPECT_THAT(kernel_fault_of([] {
                compiled(
                    "buffer a: L0A fp16[16, 16]\nbuffer b: L0B fp16[32, 16]\nbuffer c: L0C fp32[16, 16]\n"
                    "aic(1) { mmad(c, a, b, 16, 16, 17) }");
              }),
              HasSubstr("needs 1024 B of a (line 1), but is given 512 B"));
}

TEST(KernelLanguage, BuffersThatDoNotFitAreListed) {
  EXPECT_THAT(
      kernel_fault_of([] { compiled("buffer ping: L0A fp16[256, 64]\nbuffer pong: L0A fp16[256, 128]\naic(1) {}"); }),
      AllOf(HasSubstr("k:2: the buffers do not fit: L0A has 65536 B on Ascend910B1, and these need 98304 B"),
            HasSubstr("ping"), HasSubstr("65536 B from byte 32768")));
}

}  // namespace
}  // namespace cubesim
