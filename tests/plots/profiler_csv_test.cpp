#include "plots/profiler/profiler_csv.h"

#include <gmock/gmock.h>

#include <map>
#include <sstream>

#include "tests/support/listed_workload.h"
#include "tests/support/recorded_runs.h"

namespace cubesim {
namespace {

using ProfilerTestRow = std::map<std::string, std::string>;

// As a user's script reads them: split at commas, and looked up by column name.
std::vector<ProfilerTestRow> profiler_rows(const Result& result, std::string_view name) {
  const auto file = std::ranges::find(kProfilerCsvNames, name) - kProfilerCsvNames.begin();
  std::istringstream lines(profiler_csv_files(result).at(file));
  std::string header;
  std::getline(lines, header);
  std::vector<ProfilerTestRow> rows;
  for (std::string line; std::getline(lines, line);) {
    EXPECT_TRUE(header.ends_with(',') && line.ends_with(','));
    EXPECT_EQ(std::ranges::count(line, ','), std::ranges::count(header, ','));
    std::istringstream columns(header);
    std::istringstream cells(line);
    ProfilerTestRow& row = rows.emplace_back();
    for (std::string column; std::getline(columns, column, ',');) std::getline(cells, row[column], ',');
  }
  return rows;
}

Result mixed_round_result() {
  Result result = round_result();
  result.counters.task_duration = {100'900};
  for (int index = 0; index < 4; ++index) result.counters.cores.push_back({.core = aiv_number(index), .end = {50'000}});
  return summarized(result);
}

TEST(ProfilerCsv, ACubeKernelIsDividedByEachCoresOwnTime) {
  const ProfilerTestRow pipes = profiler_rows(round_result(), "PipeUtilization.csv").at(1);
  EXPECT_EQ(pipes.at("block_id"), "1");
  EXPECT_EQ(pipes.at("aic_total_cycles"), "80000");
  EXPECT_EQ(pipes.at("aic_cube_ratio"), "0.500000");
  EXPECT_EQ(pipes.at("aic_fixpipe_active_bw(GB/s)"), "97.656250");  // 1 MiB in 10 us, in GiB/s.
  EXPECT_EQ(pipes.at("aic_icache_miss_rate"), "NA");
  EXPECT_EQ(pipes.at("aiv_time(us)"), "NA");

  const ProfilerTestRow l2 = profiler_rows(round_result(), "L2Cache.csv").at(0);
  EXPECT_EQ(l2.at("aic_r0_read_cache_hit"), "152");
  EXPECT_EQ(l2.at("aic_r1_read_cache_hit"), "151");
  EXPECT_EQ(l2.at("aic_read_hit_rate(%)"), "75.000000");
}

// The vendor's K-stagger page: 9,437,184 B in 96.77 us is 34.4% on a 910B1.
TEST(ProfilerCsv, BandwidthUsageMatchesThePublishedExample) {
  Result result = round_result();
  result.counters.cores[0].gm_read = {9'437'184};
  result.counters.cores[0].end = result.counters.cores[0].start + Cycles{96'770};
  const ProfilerTestRow memory = profiler_rows(result, "Memory.csv").at(0);
  EXPECT_EQ(memory.at("GM_to_L1_datas(KB)"), "9216.000000");
  EXPECT_NEAR(std::stod(memory.at("GM_to_L1_bw_usage_rate(%)")), 34.4, 0.05);
  EXPECT_EQ(memory.at("GM_to_UB_datas(KB)"), "NA");
}

TEST(ProfilerCsv, AMixedKernelHasThreeRowsABlockAndIsDividedByWholeMicroseconds) {
  const auto rows = profiler_rows(mixed_round_result(), "PipeUtilization.csv");
  std::string order;
  for (const ProfilerTestRow& row : rows) order += row.at("block_id") + row.at("sub_block_id") + ' ';
  EXPECT_EQ(order, "0cube0 0vector0 0vector1 1cube0 1vector0 1vector1 ");
  EXPECT_EQ(rows[0].at("aic_cube_ratio"), "0.400000");

  const ProfilerTestRow info = profiler_rows(mixed_round_result(), "OpBasicInfo.csv").at(0);
  EXPECT_EQ(info.at("Op Type"), "mix");
  EXPECT_EQ(info.at("Block Dim"), "2");
  EXPECT_EQ(info.at("Mix Block Dim"), "4");
  EXPECT_EQ(info.at("Current Freq"), "1000");
}

TEST(ProfilerCsv, The950HasItsOwnColumnsAndDivisor) {
  Result result = mixed_round_result();
  result.scenario.chip = result.scenario.chip.with("profiler_generation", 2);
  EXPECT_EQ(profiler_rows(result, "PipeUtilization.csv").at(0).at("aic_cube_ratio"), "0.500000");
  EXPECT_EQ(profiler_rows(result, "L2Cache.csv").at(0).at("aic_read_close_hit"), "303");
  EXPECT_FALSE(profiler_rows(result, "Memory.csv").at(0).contains("L1_to_GM_datas(KB)(estimate)"));
}

TEST(ProfilerCsv, ANameStaysOneCellOfText) {
  Result result = round_result();
  result.scenario.name = "=SUM(1,2)\n";
  EXPECT_EQ(profiler_rows(result, "OpBasicInfo.csv").at(0).at("Op Name"), "'=SUM(1_2)_");
}

}  // namespace
}  // namespace cubesim
