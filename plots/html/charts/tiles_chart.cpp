#include <algorithm>

#include "plots/html/charts/matrix_places.h"
#include "plots/html/charts/run_charts.h"

namespace cubesim::html {
namespace {

constexpr std::size_t kRoomForTiles = 20'000;

std::vector<std::int64_t> cuts_along(std::int64_t length, std::int64_t step) {
  constexpr std::int64_t kMostCuts = 256;
  std::vector<std::int64_t> cuts;
  for (std::int64_t at = step; at < length && length / step <= kMostCuts; at += step) cuts.push_back(at);
  return cuts;
}

TilesPanel tiles_panel(const RunSet& set, const NamedRun& run, const MatrixView& matrix) {
  const Overview& overview = run.recorded.overview;

  TilesPanel panel{.title = run.name,
                   .rows = matrix.layout.rows,
                   .columns = matrix.layout.cols,
                   .row_cuts = cuts_along(matrix.layout.rows, matrix.part_rows),
                   .column_cuts = cuts_along(matrix.layout.cols, matrix.part_columns)};
  const std::size_t kept = std::min(overview.writes.size(), kRoomForTiles / set.runs_in_report);
  for (const GmAccess& write : std::span(overview.writes).first(kept)) {
    const Tensor& tensor = run.result.tensors[write.region.tensor];
    if (tensor.name != matrix.tensor) continue;
    const MatrixPlace place = place_in(matrix, tensor, write.region);
    if (place.batch > 0) continue;
    panel.tiles.insert(panel.tiles.end(),
                       {place.row, place.column, std::min(place.rows, panel.rows - place.row),
                        std::min(place.columns, panel.columns - place.column),
                        run.result.counters.cores[write.core].core.group, run.nanoseconds(write.end)});
  }
  if (matrix.batch > 1) panel.title += " (first of the batch)";
  if (static_cast<std::int64_t>(kept) < overview.writes_in_run) panel.title += " (earliest tiles only)";
  return panel;
}

}  // namespace

Chart tiles_chart(const RunSet& set) {
  TilesPlot plot;
  for (const NamedRun& run : set.runs) {
    for (const MatrixView& matrix : matrices_of(run.result)) {
      if (matrix.use == MatrixView::Use::kResult) plot.panels.push_back(tiles_panel(set, run, matrix));
    }
  }
  std::erase_if(plot.panels, [](const TilesPanel& panel) { return panel.tiles.empty(); });
  if (plot.panels.empty()) return {};
  std::string caption =
      "The result matrix C, with each tile coloured by when it was written and, where there is room, numbered by its "
      "core. Tiles of one colour are computed together: the fewer rows and columns they span, the less input L2 must "
      "hold.";
  const auto is_cut = [](const TilesPanel& panel) { return !panel.row_cuts.empty() || !panel.column_cuts.empty(); };
  if (std::ranges::any_of(plot.panels, is_cut)) caption += " Lines mark the L2 blocks.";
  return {"tiles", "The order of C's tiles", caption, {{"", plot}}};
}

}  // namespace cubesim::html
