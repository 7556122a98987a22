#include "plots/profiler/profiler_csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "plots/figures.h"
#include "plots/profiler/core_cells.h"
#include "plots/profiler/headers.h"
#include "plots/text/safe_text.h"

namespace cubesim {
namespace {

std::string profiler_file(std::string_view header, const std::vector<ProfilerCells>& rows) {
  std::string text = std::string(header) + '\n';
  for (const ProfilerCells& row : rows) {
    for (std::string_view rest = header; !rest.empty(); rest.remove_prefix(rest.find(',') + 1)) {
      const auto cell = row.find(rest.substr(0, rest.find(',')));
      text += cell == row.end() ? "NA" : cell->second;
      text += ',';
    }
    text += '\n';
  }
  return text;
}

// The profiler never quotes, and scripts that split its lines at commas must keep working.
std::string op_name_cell(std::string name) {
  std::ranges::replace_if(
      name, [](char letter) { return std::string_view(",;\"\t\r\n").find(letter) != std::string::npos; }, '_');
  return csv_cell(terminal_safe(name));
}

ProfilerCells basic_info_cells(const Result& result) {
  const auto count = [&](CoreKind kind) { return std::to_string(cores_used(result, kind)); };
  const bool has_cube = uses(result, CoreKind::kAic);
  const std::string megahertz = fmt::format("{:.0f}", result.scenario.chip.clock.count * 1e3);
  ProfilerCells cells{{"Op Name", op_name_cell(result.scenario.name)},
                      {"Op Type", has_cube ? "cube" : "vector"},
                      {"Task Duration(us)", fmt::format("{:.6f}", result.duration().count)},
                      {"Block Dim", count(has_cube ? CoreKind::kAic : CoreKind::kAiv)},
                      {"Device Id", "0"},
                      {"Current Freq", megahertz},
                      {"Rated Freq", megahertz}};
  if (is_mixed(result)) {
    cells["Op Type"] = "mix";
    cells["Mix Block Dim"] = count(CoreKind::kAiv);
  }
  return cells;
}

std::vector<ProfilerCells> rows_by_block(const Result& result) {
  std::vector<CoreCounters> cores = result.counters.cores;
  std::ranges::stable_sort(
      cores, {}, [](const CoreCounters& each) { return std::tuple(each.core.group, each.core.kind, each.core.lane); });
  std::vector<ProfilerCells> rows;
  rows.reserve(cores.size());
  for (const CoreCounters& core : cores) rows.push_back(profiler_cells(result, core));
  return rows;
}

}  // namespace

std::array<std::string, kProfilerCsvNames.size()> profiler_csv_files(const Result& result) {
  const std::vector<ProfilerCells> rows = rows_by_block(result);
  std::string memory_header(kMemoryHeader);
  if (has_second_generation_profiler(result))
    memory_header.erase(memory_header.find(kL1ToGmColumns), kL1ToGmColumns.size());
  return {
      profiler_file(kOpBasicInfoHeader, {basic_info_cells(result)}),
      profiler_file(has_second_generation_profiler(result) ? kPipeUtilizationHeader950 : kPipeUtilizationHeader, rows),
      profiler_file(memory_header, rows),
      profiler_file(has_second_generation_profiler(result) ? kL2CacheHeader950 : kL2CacheHeader, rows)};
}

}  // namespace cubesim
