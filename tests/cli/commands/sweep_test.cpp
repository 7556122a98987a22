#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/support/scratch_folder.h"

namespace cubesim {
namespace {

class SweepCommand : public testing::Test {
 protected:
  SweepCommand() { folder.write("s.yaml", "{name: '=1+1', chip: 910B1, matmul: {m: 64, n: 64, k: 64}}"); }

  ScratchFolder folder;
  std::string sweep = "cubesim sweep s.yaml --vary matmul.m=0..96:32 --vary schedule.template=norm,mdl ";
};

TEST_F(SweepCommand, WritesTheSameBytesWithAnyNumberOfWorkersAndLeavesNoPartialFile) {
  ASSERT_EQ(folder.run(sweep + "--jobs 1 --csv 1.csv --json 1.json").status, 0);
  ASSERT_EQ(folder.run(sweep + "--jobs 3 --csv 3.csv --json 3.json").status, 0);
  EXPECT_EQ(folder.read("1.csv"), folder.read("3.csv"));
  EXPECT_EQ(folder.read("1.json"), folder.read("3.json"));
  EXPECT_THAT(folder.names(), testing::ElementsAre("1.csv", "1.json", "3.csv", "3.json", "s.yaml"));
}

TEST_F(SweepCommand, TheCsvKeepsNamesAsTextAndReasonsInTheirColumn) {
  const std::string csv = folder.run(sweep + "--csv -").out;
  const std::string header = csv.substr(0, csv.find('\n'));
  EXPECT_THAT(header, testing::StartsWith("point,name,matmul.m,schedule.template,task_duration_us,"));
  EXPECT_THAT(header, testing::EndsWith(",bound,error,warnings,expected_error_pct"));
  const std::string blanks(static_cast<std::size_t>(std::ranges::count(header, ',')) - 5, ',');
  EXPECT_THAT(csv, testing::ContainsRegex("\n0,\"?'=1\\+1\"?,0,norm" + blanks + "\"?matmul.m"));
  EXPECT_EQ(std::ranges::count(csv, '\n'), 9);
}

TEST_F(SweepCommand, TheJsonHasWhatRunGivesForThePoint) {
  const auto rows = nlohmann::json::parse(folder.run(sweep + "--json -").out);
  const auto run = nlohmann::json::parse(folder.run("cubesim run s.yaml --set schedule.template=mdl --json -").out);
  EXPECT_TRUE(rows.at(0).contains("error"));
  EXPECT_EQ(rows.at(5).at("values"), (nlohmann::json{{"matmul.m", 64}, {"schedule.template", "mdl"}}));
  EXPECT_EQ(rows.at(5).at("summary"), run.at("summary"));
}

TEST_F(SweepCommand, ShardsUnderGnuParallelMergeIntoTheWholeSweep) {
  const ShellOutcome shards = folder.run("PARALLEL_HOME=$PWD parallel --will-cite " + sweep +
                                         "--jobs 1 --shard {}/3 --csv part{}.csv ::: 1 2 3");
  ASSERT_EQ(shards.status, 0) << shards.err;
  EXPECT_EQ(folder.run("head -1 part1.csv; tail -qn +2 part*.csv | sort -n").out, folder.run(sweep + "--csv -").out);
}

TEST_F(SweepCommand, AnInterruptedSweepKeepsTheOldFileAndItsFinishedPoints) {
  folder.write("out.csv", "earlier");
  // The second point would take minutes, so the signal always finds it running.
  const ShellOutcome stopped = folder.run(
      "cubesim sweep s.yaml --set matmul.n=32768 --set matmul.k=2048 --vary matmul.m=16,262144 --csv out.csv & "
      "until [[ $(grep -c figures out.csv.partial) == 1 ]]; do kill -0 $! || exit; sleep 0.01; done; kill $!; wait $!");
  EXPECT_EQ(stopped.status, 128 + SIGTERM) << stopped.err;
  EXPECT_EQ(folder.read("out.csv"), "earlier");

  const ShellOutcome resumed =
      folder.run("cubesim sweep s.yaml --set matmul.n=32768 --set matmul.k=2048 --vary matmul.m=16 --csv out.csv");
  EXPECT_THAT(resumed.err, testing::HasSubstr("resumed from out.csv.partial: 1"));
  EXPECT_THAT(folder.names(), testing::ElementsAre("out.csv", "s.yaml"));
}

TEST_F(SweepCommand, ASweptChipFileIsNotOverwrittenAndItsWarningGoesToStandardError) {
  folder.write("chip.yaml", "{base: 910B1, l2_mib: 64}");
  EXPECT_EQ(folder.run(sweep + "--vary chip=chip.yaml --csv chip.yaml").status, 2);
  EXPECT_THAT(folder.run(sweep + "--vary chip=chip.yaml --csv -").err,
              testing::HasSubstr("At 6 of 8 points: Not validated"));
}

TEST_F(SweepCommand, BadUsageIsRefusedAndLeavesNothingBehind) {
  for (const char* flags : {"--shard 0/2", "--shard 3/2", "--shard 1", "--shard 1.5/2", "--shard a/b", "--jobs 0",
                            "--vary matmul.m=1", "--vary tiling.corse=1,2", "--json s.yaml"}) {
    EXPECT_EQ(folder.run(sweep + "--csv out.csv " + flags).status, 2) << flags;
    EXPECT_THAT(folder.names(), testing::ElementsAre("s.yaml")) << flags;
  }
}

}  // namespace
}  // namespace cubesim
