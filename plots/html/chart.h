// Plots as values. The page's scripts draw them; web/types.d.ts describes the same data for them.
// Times are in microseconds unless a name says otherwise.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace cubesim::html {

struct Key {
  std::string label;
  std::string tone;  // A colour's name in web/report.css.
};

struct Bar {
  std::string label;
  std::vector<double> values;  // For the keys in turn. A row without any is a heading.
  std::string note;
  bool is_detail = false;  // Of the last row above it that is not.
};

struct BarsPlot {
  std::string unit;
  std::vector<Key> keys;
  std::vector<Bar> rows;
  double full = 0;  // The whole that the bars are shares of, if there is one.
  bool has_legend = false;
};

struct ColumnsPanel {
  std::string title;
  std::vector<Bar> columns;
};

struct ColumnsPlot {
  std::string unit;
  std::vector<Key> keys;
  std::vector<ColumnsPanel> panels;
};

struct XyAxis {
  std::string title;
  bool log = false;
  std::vector<std::string> categories;  // When given, coordinates are indices into it.
};

struct XyPoint {
  double x = 0;
  double y = 0;
  std::string tip;  // A point without one gets no mark.
};

struct XySeries {
  Key key;            // Without a label it is not in the legend.
  std::string style;  // "line", "dashes", "dots", "rings", or "curve" for a line with dots.
  std::vector<XyPoint> points;
};

struct XyPlot {
  XyAxis x;
  XyAxis y;
  std::vector<XySeries> series;
};

struct HeatMapCell {
  std::size_t column = 0;
  std::size_t row = 0;
  double value = 0;
  std::string tip;
  bool best = false;
};

struct HeatMapPlot {
  XyAxis x;
  XyAxis y;
  std::string unit;
  std::vector<HeatMapCell> cells;
};

struct RateSeries {
  Key key;
  double step = 0;
  std::vector<double> values;
  std::vector<double> weights;  // For averaging neighbours. Empty when they count alike.
};

struct RatePanel {
  std::string title;
  double peak = 0;
  std::string peak_label;
  std::vector<RateSeries> series;
};

struct RatesPlot {
  std::vector<RatePanel> panels;
};

struct CoreReads {
  std::string name;
  std::vector<std::int64_t> reads;  // Repeats: start and end in ns, then the position.
};

struct ReadsPanel {
  std::string title;
  std::string note;
  double duration = 0;
  std::vector<CoreReads> cores;
  RateSeries stalled;
};

struct ReadsPlot {
  std::string position;  // What a position counts.
  std::int64_t extent = 0;
  std::vector<ReadsPanel> panels;
};

struct TilesPanel {
  std::string title;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<std::int64_t> tiles;  // Repeats: row, column, rows, columns, core, end in ns.
  std::vector<std::int64_t> row_cuts;
  std::vector<std::int64_t> column_cuts;
};

struct TilesPlot {
  std::vector<TilesPanel> panels;
};

struct SegmentLabel {
  std::string name;
  std::string detail;
  int activity = 0;  // An index into the plot's keys.
};

struct TimelineLane {
  std::string core;
  int group = 0;  // Negative for the lane of steps, which is always shown, and exact throughout.
  std::string pipe;
  bool exact = false;
  std::vector<std::int64_t> segments;  // Repeats: the gap before and the length in ns, then an index into the labels.
  std::vector<std::string> bins;       // For each activity, one character a bin: '?' plus its share in 63rds.
};

struct TimelinePanel {
  std::string title;
  double duration = 0;
  double exact_from = 0;
  double exact_to = 0;
  double bin_width = 0;
  int slowest_group = 0;
  std::vector<SegmentLabel> labels;
  std::vector<TimelineLane> lanes;
  // Repeats a lane and a time in ns four times: where a message was posted and read, and where its result was signalled
  // and seen. Without a result the last four are -1.
  std::vector<std::int64_t> messages;
};

struct TimelinePlot {
  std::vector<Key> keys;
  std::vector<TimelinePanel> panels;
};

using Plot = std::variant<BarsPlot, ColumnsPlot, XyPlot, HeatMapPlot, RatesPlot, ReadsPlot, TilesPlot, TimelinePlot>;

struct View {
  std::string label;
  Plot plot;
};

struct Chart {
  std::string id;  // Also the name of its SVG file.
  std::string title;
  std::string caption;
  std::vector<View> views;  // The reader picks one from a menu. A chart without any is left out.
  std::string time_axis;    // Charts with the same name here zoom together.
  double duration = 0;
  std::string finding;  // What this plot shows of these runs. The caption says how to read any.
};

// Safe inside a <script> element.
std::string chart_json(const Chart& chart);

// The tone of the n-th run, tensor or curve.
std::string series_tone(std::size_t index);

}  // namespace cubesim::html
