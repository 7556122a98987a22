// Runs small Ascend C programs as a user would.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "tests/cli/cli_fixture.h"
#include "tests/support/paths.h"

namespace cubesim {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Slow, as each test runs a compiler.
class SourceSlow : public CliFixture {
 protected:
  SourceSlow() { std::filesystem::copy(source_path("examples/ascendc"), folder.path("")); }

  // The body starts on line 10 of k.asc. It has x and y, of 1 MiB each, and `ub`, all of UB.
  void write_kernel(const std::string& body, const std::string& host = "LAUNCH(1);",
                    const std::string& kind = "__vector__") {
    folder.write("k.asc", fmt::format(R"(#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
#define LAUNCH(blocks) k<<<blocks, nullptr, nullptr>>>((GM_ADDR)a, (GM_ADDR)b)
__global__ {} void k(GM_ADDR first, GM_ADDR second) {{
  GlobalTensor<half> x, y;
  x.SetGlobalBuffer((__gm__ half*)first);
  y.SetGlobalBuffer((__gm__ half*)second);
  LocalTensor<half> ub(TPosition::VECCALC, 0, 96 * 1024);
{}
}}
int main(int argc, char** argv) {{
  void *a, *b;
  aclrtMalloc(&a, 1 << 20, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&b, 1 << 20, ACL_MEM_MALLOC_HUGE_FIRST);
  {}
}}
)",
                                      kind, body, host));
  }

  nlohmann::json result_of(const std::string& arguments) {
    return nlohmann::json::parse(output_of("cubesim run --json - " + arguments));
  }
  double time_of(const std::string& arguments) { return result_of(arguments)["summary"]["task_duration_us"]; }

  std::string fault_of(const std::string& command) {
    const ShellOutcome outcome = folder.run(command);
    EXPECT_EQ(outcome.status, 1) << command << "\n" << outcome.err;
    return outcome.err;
  }

  static constexpr const char* kKernel = "k.asc --chip 910B2";
  static constexpr const char* kRunKernel = "cubesim run k.asc --chip 910B2";
};

}  // namespace cubesim
