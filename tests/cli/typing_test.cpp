// Slips of typing and saving are named wherever the text comes from.
#include <gmock/gmock.h>

#include "tests/cli/cli_fixture.h"

namespace cubesim {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class TypingSlips : public CliFixture {
 protected:
  std::string warnings_of(const std::string& arguments) {
    return output_of("cubesim " + arguments + " 2>&1 >/dev/null");
  }
};

TEST_F(TypingSlips, AFullWidthCharacterIsNamedInKeysValuesKernelsAndFlags) {
  const auto refusal_for = [&](const std::string& lines) {
    folder.write("t.yaml", "chip: 910B1\n" + lines);
    return refusal_of("cubesim run t.yaml");
  };
  EXPECT_THAT(refusal_for("matmul:\n　　m: 16"), AllOf(HasSubstr("t.yaml:3:"), HasSubstr("full-width space")));
  EXPECT_THAT(refusal_for("matmul: {m: １６}"), AllOf(HasSubstr("t.yaml:2: matmul.m:"), HasSubstr("Type '1'")));
  EXPECT_THAT(refusal_for("kernel: |\n  const A = 1，B = 2"),
              AllOf(HasSubstr("t.yaml:3:"), HasSubstr("full-width comma")));
  EXPECT_THAT(refusal_of("cubesim run small.yaml --set 'tiling.base=[16，16，16]'"), HasSubstr("full-width comma"));
}

TEST_F(TypingSlips, ACommaInThousandsIsReportedAsItWasRead) {
  folder.write("t.yaml", "chip: 910B1\nmatmul: {m: 128, n: 2, k: 24}\ntiling: {single_core: [128, 1,024]}");
  EXPECT_THAT(warnings_of("run t.yaml"), AllOf(HasSubstr("t.yaml:3:"), HasSubstr("read as [128, 1, 024]")));
  EXPECT_THAT(warnings_of("run t.yaml --set 'tiling.single_core=[128,2,24]'"), Not(HasSubstr("read as")));
  EXPECT_THAT(warnings_of("sweep small.yaml --jobs 1 --vary matmul.m=16,1,024"),
              HasSubstr("read as matmul.m=16, 1 and 024"));
  EXPECT_THAT(warnings_of("sweep small.yaml --jobs 1 --vary matmul.m=16,128"), Not(HasSubstr("read as")));
  folder.write("k.yaml", "chip: 910B1\nkernel: |\n  # 2,048\n  buffer u: UB fp32[1,024]\n  aiv(1) { exp(u, u) }");
  EXPECT_THAT(warnings_of("run k.yaml"), AllOf(HasSubstr("k.yaml:4:"), HasSubstr("read as 1, 024")));
}

TEST_F(TypingSlips, ANameInGbkRunsWithAWarning) {
  const std::string name = "\xB4\xED\xB7\xE5";
  folder.write("t.yaml", "name: " + name + "\n" + folder.read("small.yaml") + "measured: {task_duration_us: 5}");
  folder.write("c.yaml", "base: 910B1\nname: " + name);
  folder.write("p.csv",
               "Name,Type,Duration(us),Input Shapes,Input Data Types,Input Formats,Output Shapes,Output Data Types,"
               "Output Formats\n" +
                   name + R"(,MatMul,9,"32,64;64,48",FLOAT16;FLOAT16,ND;ND,"32,48",FLOAT16,ND)");
  for (const char* arguments :
       {"run t.yaml", "expand t.yaml", "validate t.yaml --jobs 1", "run small.yaml --set chip=c.yaml", "chips c.yaml",
        "import p.csv --chip 910B1 --jobs 1"}) {
    EXPECT_THAT(warnings_of(arguments), HasSubstr("Save it as UTF-8")) << arguments;
  }
  folder.write(name + ".yaml", folder.read("small.yaml"));
  EXPECT_THAT(warnings_of("run " + name + ".yaml"), HasSubstr("name is not UTF-8"));
}

}  // namespace
}  // namespace cubesim
