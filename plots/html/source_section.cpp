#include "plots/html/source_section.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "plots/text/line_rows.h"

namespace cubesim::html {
namespace {

constexpr int kLinesAround = 12;

std::map<std::string, const SourceFile*> files_of(const Result& result) {
  std::map<std::string, const SourceFile*> files;
  const auto add = [&](const std::shared_ptr<const SourceText>& source) {
    for (std::size_t file = 0; source && file < source->files.size(); ++file)
      files.emplace(source->files[file].name, &source->files[file]);
  };
  add(result.source);
  for (std::size_t step = 0; result.list && step < result.list->steps.size(); ++step)
    add(result.list->steps[step].source);
  return files;
}

void add_figures(ListedLine& line, const LineRow& row, const Result& result) {
  const LineCost& cost = *row.busiest;
  const auto cell = [&](Cycles time) {
    const Microseconds shown = time / result.scenario.chip.clock;
    return shown.count < 0.005 ? "" : fmt::format("{:.2f}", shown.count);
  };
  const Cycles conflicts = cost.spent[Activity::kConflictStall];
  line.figures = {pipe_text(cost), cell(cost.time()), cell(cost.stalls() - conflicts), cell(conflicts),
                  cell(row.waits)};
  line.share = ratio(cost.time(), result.counters.task_duration);
  line.stalled_share = ratio(cost.stalls(), result.counters.task_duration);
}

// Long stretches that cost nothing, such as the host's code, are left out.
std::vector<ListedLine> listing_of(const SourceFile& file, const std::map<int, LineRow>& rows, const Result& result) {
  std::vector<ListedLine> listing;
  for (int number = 1; number <= std::ssize(file.lines); ++number) {
    const auto near = rows.lower_bound(number - kLinesAround);
    if (near != rows.end() && near->first <= number + kLinesAround) {
      ListedLine& line =
          listing.emplace_back(ListedLine{number, boost::replace_all_copy(file.lines[number - 1], "\t", "    ")});
      if (rows.contains(number)) add_figures(line, rows.at(number), result);
    } else if (listing.empty() || listing.back().number > 0) {
      listing.push_back({0, "..."});
    }
  }
  return listing;
}

}  // namespace

void add_source(Page& page, const Result& result) {
  std::map<std::string, std::map<int, LineRow>> by_file;
  for (const LineRow& row : line_rows(result)) by_file[row.busiest->place.file][row.busiest->place.line] = row;
  if (by_file.empty()) return;
  page.add_heading("Where the time goes in the source");
  page.add_paragraph(
      "Microseconds on each core, on the pipe that the line keeps busiest. The stalls are part of the time. Pipes work "
      "side by side, so the lines add up to more than the kernel takes.",
      Emphasis::kAside);
  const Grid costliest = costliest_lines(result, 5);
  std::vector<TableRow> costly(costliest.rows.size());
  std::ranges::transform(costliest.rows, costly.begin(), [](const auto& cells) { return TableRow{cells}; });
  page.add_table(costliest.columns, costly);
  const auto files = files_of(result);
  for (const auto& [name, rows] : by_file) {
    page.add_paragraph(name);
    page.add_listing({"pipe", "time", "memory stall", "conflict stall", "waits"},
                     listing_of(*files.at(name), rows, result));
  }
}

}  // namespace cubesim::html
