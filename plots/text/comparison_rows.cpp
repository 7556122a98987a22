#include "plots/text/comparison_rows.h"

#include <algorithm>
#include <cmath>

#include "plots/figures.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

constexpr double kSmallestChangeShown = 0.005;

template <typename FigureOf>
void add_comparison_row(std::vector<ComparisonRow>& rows, const std::string& key, std::span<const Result> results,
                        FigureOf figure_of) {
  const Figure baseline = figure_of(results.front());
  ComparisonRow row{.key = key};
  bool all_zero = true;
  for (const Result& result : results) {
    const Figure figure = figure_of(result);
    row.cells.push_back(to_text(figure));
    all_zero = all_zero && figure.value == 0;
    const double tolerance = figure.whole ? 0 : kSmallestChangeShown * baseline.value;
    if (row.cells.back() != row.cells.front() && std::abs(figure.value - baseline.value) > tolerance)
      row.changed = true;
  }
  if (!all_zero) rows.push_back(row);
}

}  // namespace

std::vector<ComparisonRow> comparison_rows(std::span<const Result> results) {
  std::vector<ComparisonRow> rows;
  const std::vector<Figure>& figures = results.front().summary.figures;
  for (std::size_t index = 0; index < figures.size(); ++index) {
    add_comparison_row(rows, std::string(figures[index].key), results,
                       [index](const Result& result) { return result.summary.figures[index]; });
  }
  ComparisonRow bound{.key = "bound"};
  for (const Result& result : results) {
    bound.cells.push_back(result.summary.bound);
    if (result.summary.bound != bound.cells.front()) bound.changed = true;
  }
  rows.push_back(bound);
  for (const Cause cause : kCauses) {
    const std::string key = "critical_path." + std::string(name_of(cause)) + "_us";
    add_comparison_row(rows, key, results, [&](const Result& result) {
      return Figure{key, path_time(result, cause).count};
    });
  }
  return rows;
}

}  // namespace cubesim
