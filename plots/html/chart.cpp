#include "plots/html/chart.h"

#include <array>
#include <nlohmann/json.hpp>

namespace cubesim::html {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Key, label, tone)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bar, label, values, note, is_detail)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BarsPlot, unit, keys, rows, full, has_legend)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnsPanel, title, columns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnsPlot, unit, keys, panels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(XyAxis, title, log, categories)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(XyPoint, x, y, tip)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(XySeries, key, style, points)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(XyPlot, x, y, series)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HeatMapCell, column, row, value, tip, best)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HeatMapPlot, x, y, unit, cells)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RateSeries, key, step, values, weights)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RatePanel, title, peak, peak_label, series)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RatesPlot, panels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CoreReads, name, reads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReadsPanel, title, note, duration, cores, stalled)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReadsPlot, position, extent, panels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TilesPanel, title, rows, columns, tiles, row_cuts, column_cuts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TilesPlot, panels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SegmentLabel, name, detail, activity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimelineLane, core, group, pipe, exact, segments, bins)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimelinePanel, title, duration, exact_from, exact_to, bin_width, slowest_group,
                                   labels, lanes, messages)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimelinePlot, keys, panels)

std::string chart_json(const Chart& chart) {
  constexpr std::array<const char*, std::variant_size_v<Plot>> kKinds{"bars",  "columns", "xy",    "heat_map",
                                                                      "rates", "reads",   "tiles", "timeline"};
  nlohmann::json json;
  json["id"] = chart.id;
  json["title"] = chart.title;
  json["time_axis"] = chart.time_axis;
  json["duration"] = chart.duration;
  for (const View& view : chart.views) {
    nlohmann::json& entry = json["views"].emplace_back();
    entry["label"] = view.label;
    std::visit([&](const auto& plot) { to_json(entry["plot"], plot); }, view.plot);
    entry["plot"]["kind"] = kKinds[view.plot.index()];
  }
  std::string text;
  for (const char letter : json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  return text;
}

std::string series_tone(std::size_t index) {
  constexpr std::size_t kTones = 8;
  return "series" + std::to_string(index % kTones);
}

}  // namespace cubesim::html
