// The data that the page is given. It mirrors plots/html/chart.h. Times are in microseconds unless named otherwise.

/** An entry of a legend. A tone is a colour's name in report.css. */
interface Key {
  label: string;
  tone: string;
}

interface BarsPlot {
  kind: "bars";
  unit: string;
  keys: Key[];
  /** A row without values is a heading. */
  rows: { label: string; values: number[]; note: string; is_detail: boolean }[];
  /** The whole that the bars are shares of, or 0. */
  full: number;
  has_legend: boolean;
}

interface ColumnsPlot {
  kind: "columns";
  unit: string;
  keys: Key[];
  panels: { title: string; columns: { label: string; values: number[]; note: string }[] }[];
}

interface XyAxis {
  title: string;
  log: boolean;
  categories: string[];
}
interface XyPoint {
  x: number;
  y: number;
  tip: string;
}
interface XySeries {
  key: Key;
  style: string;
  points: XyPoint[];
}
interface XyPlot {
  kind: "xy";
  x: XyAxis;
  y: XyAxis;
  series: XySeries[];
}

interface HeatMapPlot {
  kind: "heat_map";
  x: XyAxis;
  y: XyAxis;
  unit: string;
  cells: { column: number; row: number; value: number; tip: string; best: boolean }[];
}

interface RateSeries {
  key: Key;
  step: number;
  values: number[];
  weights: number[];
}
interface RatePanel {
  title: string;
  peak: number;
  peak_label: string;
  series: RateSeries[];
}
interface RatesPlot {
  kind: "rates";
  panels: RatePanel[];
}

interface ReadsPanel {
  title: string;
  note: string;
  duration: number;
  /** `reads` repeats: start and end in ns, then the position. */
  cores: { name: string; reads: number[] }[];
  stalled: RateSeries;
}
interface ReadsPlot {
  kind: "reads";
  position: string;
  extent: number;
  panels: ReadsPanel[];
}

interface TilesPanel {
  title: string;
  rows: number;
  columns: number;
  /** Repeats: row, column, rows, columns, core, end in ns. */
  tiles: number[];
  row_cuts: number[];
  column_cuts: number[];
}
interface TilesPlot {
  kind: "tiles";
  panels: TilesPanel[];
}

interface TimelineLane {
  core: string;
  group: number;
  pipe: string;
  exact: boolean;
  /** Repeats: the gap before and the length in ns, then an index into the panel's labels. */
  segments: number[];
  /** For each activity, one character a bin: its share, from "?" for none to "~" for all. Empty when never. */
  bins: string[];
}
interface TimelinePanel {
  title: string;
  duration: number;
  exact_from: number;
  exact_to: number;
  bin_width: number;
  slowest_group: number;
  labels: { name: string; detail: string; activity: number }[];
  lanes: TimelineLane[];
  /** Repeats a lane and a time in ns for each of a message's four stops. Those that it lacks are -1. */
  messages: number[];
}
interface TimelinePlot {
  kind: "timeline";
  keys: Key[];
  panels: TimelinePanel[];
}

type Plot = BarsPlot | ColumnsPlot | XyPlot | HeatMapPlot | RatesPlot | ReadsPlot | TilesPlot | TimelinePlot;

interface Chart {
  id: string;
  title: string;
  /** Charts with the same name here zoom together. Empty for a chart without a time axis. */
  time_axis: string;
  duration: number;
  views: { label: string; plot: Plot }[];
}

type Scale = (value: number) => number;
interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** What a plot is drawn on. */
interface Surface {
  svg: SVGSVGElement;
  width: number;
  /** The stretch of time in view. */
  from: number;
  to: number;
  /** What the plot's own menus are set to, by their names. */
  choices: Record<string, string>;
}

interface Drawing {
  height: number;
  /** The tip for a point, where marks are too many to carry one each. */
  tipAt?: (x: number, y: number) => string;
  /** The id of the message whose arrow is at a point. */
  messageAt?: (x: number, y: number) => string | undefined;
}

interface Menu {
  name: string;
  options: string[];
  initial: string;
}
