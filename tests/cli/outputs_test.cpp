#include <gmock/gmock.h>

#include <csignal>

#include "tests/cli/cli_fixture.h"

namespace cubesim {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class OutputFiles : public CliFixture {
 protected:
  OutputFiles() { folder.write("old.json", "earlier"); }

  void expect_nothing_changed() {
    EXPECT_EQ(folder.read("old.json"), "earlier");
    EXPECT_THAT(folder.names(), testing::ElementsAre("old.json", "pair.yaml", "small.yaml"));
  }
};

TEST_F(OutputFiles, AreReplacedThroughALinkAndKeepTheirPermissions) {
  output_of("chmod 640 old.json && ln -s old.json link.json && cubesim run small.yaml --json link.json");
  EXPECT_THAT(folder.read("old.json"), StartsWith("{"));
  EXPECT_EQ(output_of("stat -c %a old.json; readlink link.json"), "640\nold.json\n");
}

TEST_F(OutputFiles, StayWholeWhenTheScenarioIsRefused) {
  refusal_of(
      "cubesim run small.yaml --set 'tiling.base=[4096,4096,4096]' --set matmul.k=8192 --json old.json --csv new/csv");
  expect_nothing_changed();
}

TEST_F(OutputFiles, AllStayWholeWhenOneCannotBeWritten) {
  EXPECT_THAT(refusal_of("cubesim run small.yaml --json old.json --csv new --trace /dev/full"),
              HasSubstr("no space left"));
  EXPECT_THAT(refusal_of("ulimit -f 1; cubesim run small.yaml --json old.json >/dev/null"),
              HasSubstr("file too large"));
  expect_nothing_changed();
}

TEST_F(OutputFiles, ThatCannotBeMadeAreFoundBeforeTheRun) {
  for (const std::string option :
       {"--json none/a.json", "--json .", "--json new/", "--csv old.json", "--json old.json/a"}) {
    const ShellOutcome outcome = folder.run("cubesim run small.yaml " + option);
    EXPECT_EQ(outcome.status, 2) << option;
    EXPECT_EQ(outcome.out, "") << option;
  }
  expect_nothing_changed();
}

TEST_F(OutputFiles, AreNeverAnInputOrOneAnother) {
  EXPECT_THAT(refusal_of("cubesim run small.yaml --json ./small.yaml"), HasSubstr("also an input"));
  EXPECT_THAT(refusal_of("cubesim run - --json small.yaml < small.yaml"), HasSubstr("also an input"));
  EXPECT_THAT(refusal_of("cubesim run small.yaml --json a --trace ./a"), HasSubstr("another output"));
  EXPECT_THAT(refusal_of("cubesim run small.yaml --json - --trace -"), HasSubstr("another output"));
  expect_nothing_changed();
  folder.write("chip.yaml", "base: 910B1");
  EXPECT_THAT(refusal_of("cubesim run small.yaml --set chip=chip.yaml --json chip.yaml"), HasSubstr("also an input"));
}

TEST_F(OutputFiles, AClosedPipeIsAnErrorAndNotASignal) {
  EXPECT_THAT(refusal_of("exec 3> >(true); wait $!; cubesim run small.yaml --json - >&3"), HasSubstr("broken pipe"));
}

TEST_F(OutputFiles, AClosedStandardOutputNeverEndsUpInAFile) {
  refusal_of("cubesim run small.yaml --json old.json >&- 2>&-");
  EXPECT_THAT(folder.read("old.json"), StartsWith("{"));
}

TEST_F(OutputFiles, StayWholeAfterCtrlC) {
  // With job control on, a job in the background does not ignore SIGINT.
  const ShellOutcome outcome = folder.run(R"(set -m
    cubesim run small.yaml --set 'matmul={m: 32768, n: 32768, k: 32768}' --json old.json --csv new &
    for try in $(seq 3000); do [ -d new ] && break; sleep 0.01; done
    sleep 0.2; kill -INT $!; wait $!)");
  EXPECT_EQ(outcome.status, 130);
  EXPECT_THAT(outcome.err, HasSubstr("interrupted"));
  expect_nothing_changed();
}

TEST_F(OutputFiles, AreNotLeftHalfMadeByAnySignal) {
  for (const int signal : {SIGTERM, SIGQUIT, SIGUSR1, SIGALRM, SIGXCPU, SIGABRT, SIGRTMIN, SIGKILL}) {
    // Nothing can remove a new folder after SIGKILL. The pipe shows when the outputs are being opened.
    const ShellOutcome outcome = folder.run("set -m; ulimit -c 0; signal=" + std::to_string(signal) + R"(
      mkfifo pipe
      cubesim run small.yaml --set 'matmul={m: 32768, n: 32768, k: 32768}' --json old.json --trace pipe \
        --csv $([ $signal = 9 ] && echo . || echo new/csv) &
      exec 3< pipe; rm pipe
      kill -$signal $!; wait $!)");
    EXPECT_EQ(outcome.status, 128 + signal);
    expect_nothing_changed();
  }
}

}  // namespace
}  // namespace cubesim
