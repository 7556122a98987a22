#include "models/input/spelling.h"

#include <gtest/gtest.h>

#include "models/input/numbers.h"
#include "models/input/text.h"

namespace cubesim {
namespace {

TEST(Spelling, SuggestsTheNameThatOneSlipWasMadeIn) {
  const Names keys{"template", "k_stagger", "l2_tiling", "mode"};
  EXPECT_EQ(spelling_remedy("k_stager", keys), "Did you mean k_stagger?");
  EXPECT_EQ(spelling_remedy("mdoe", keys), "Did you mean mode?");
  EXPECT_EQ(spelling_remedy("stagger", keys), "Did you mean k_stagger?");
}

TEST(Spelling, ListsTheChoicesWhenNoneIsClose) {
  EXPECT_EQ(spelling_remedy("q", {"m", "n", "k"}), "Use m, n or k");
  EXPECT_EQ(spelling_remedy("", {"all", "tile"}), "Use all or tile");
}

TEST(Numbers, EveryUsualFormIsRead) {
  for (const char* text : {"8192", "8_192", "+8192", "8192.0", "8.192e3", "0x2000", " 8192 ", "08192"}) {
    EXPECT_EQ(parse_number(text), 8192) << text;
  }
  EXPECT_EQ(parse_number("010"), 10);
}

TEST(Numbers, NothingElseIsGuessedAt) {
  for (const char* text : {"", "8k", "8,192", "8 192", "inf", ".inf", "nan", "1e999", "0x", "+-1", "0o10", "_1"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
}

TEST(ShownText, CannotSteerATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\xc2\x9b\xff"), "a\\x1b[2J\\x9b\xef\xbf\xbd");
  EXPECT_EQ(in_quotes("one\ntwo"), "'one...'");
}

}  // namespace
}  // namespace cubesim
