// A scratch folder with two small scenario files, in which tests run the program.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "tests/support/scratch_folder.h"

namespace cubesim {

class CliFixture : public testing::Test {
 protected:
  CliFixture() {
    const std::string scenario = "chip: Ascend910B1\nmatmul: {m: 256, n: 256, k: 256}\n";
    folder.write("small.yaml", scenario);
    folder.write("pair.yaml", "name: first\n" + scenario + "---\nname: second\n" + scenario);
  }

  std::string output_of(const std::string& command) {
    const ShellOutcome outcome = folder.run(command);
    EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
    return outcome.out;
  }

  std::string refusal_of(const std::string& command) {
    const ShellOutcome outcome = folder.run(command);
    EXPECT_EQ(outcome.status, 2) << command << "\n" << outcome.err;
    return outcome.err;
  }

  ScratchFolder folder;
};

}  // namespace cubesim
