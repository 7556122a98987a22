#include <gmock/gmock.h>

#include "plots/text/safe_text.h"
#include "plots/text/table.h"

namespace cubesim {
namespace {

TEST(SafeText, AFormulaStaysTextInACsvCell) {
  EXPECT_EQ(csv_cell("=1+1"), "'=1+1");
  EXPECT_EQ(csv_cell("+a"), "'+a");
  EXPECT_EQ(csv_cell("-a"), "'-a");
  EXPECT_EQ(csv_cell(" @a"), "' @a");
  EXPECT_EQ(csv_cell(R"csv(=A("x",1))csv"), R"csv("'=A(""x"",1)")csv");
  EXPECT_EQ(csv_cell("a-b=c"), "a-b=c");
  EXPECT_EQ(csv_cell(""), "");
}

TEST(SafeText, NothingSteersATerminal) {
  EXPECT_EQ(terminal_safe("a\x1b[2J\n\xc2\x9b"), R"(a\x1b[2J\x0a\x9b)");
  EXPECT_EQ(terminal_safe("矩阵 \xff"), "矩阵 \xef\xbf\xbd");
}

TEST(SafeText, AJsonStringEscapesQuotesAndControls) { EXPECT_EQ(json_string("\"\\\n"), R"("\"\\\n")"); }

TEST(SafeText, WrapsAtSpacesAndKeepsALongWordWhole) {
  EXPECT_EQ(wrapped("one two three unbreakable", 1, 8), " one two\n three\n unbreakable\n");
}

TEST(Table, AlignsColumnsByTheirWidthOnScreen) {
  Table table({{"name"}, {"time", Align::kRight}});
  table.add_row({"矩阵乘", "1"});
  table.add_row({"a"});
  EXPECT_EQ(table.text(1),
            " name    time\n"
            " 矩阵乘     1\n"
            " a\n");
}

}  // namespace
}  // namespace cubesim
