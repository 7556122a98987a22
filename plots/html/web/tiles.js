// The output matrix, with each tile coloured by when it was written.
import { addRampLegend, largestOf, numberText, rampColour, rampTextStyle } from "./scales.js";
import { addMark, addText, extendPath, panelGrid, rectanglePath, snap } from "./svg.js";

const TILE_COLOURS = 64;

/** @param {number[]} flat */
function unpackTiles(flat) {
  return Array.from({ length: flat.length / 6 }, (_, index) => {
    const [row, column, rows, columns, core, end] = flat.slice(6 * index, 6 * index + 6);
    return { row, column, rows, columns, core, end: end / 1000 };
  });
}

/**
 * Draws one matrix, and returns its tiles with their places.
 * @param {Element} svg
 * @param {TilesPanel} panel
 * @param {Box} box
 * @param {number} latest
 */
function addMatrix(svg, panel, box, latest) {
  const [across, down] = [box.width / panel.columns, box.height / panel.rows];
  const tiles = unpackTiles(panel.tiles).map((tile) => ({
    ...tile,
    left: box.left + tile.column * across,
    top: box.top + tile.row * down,
    width: tile.columns * across,
    height: tile.rows * down,
  }));
  addMark(svg, "rect", { x: box.left, y: box.top, width: box.width, height: box.height, style: "fill:var(--track)" });
  /** @type {Map<number, string>} */
  const paths = new Map();
  for (const { left, top, width, height, end } of tiles) {
    const gap = Math.min(width, height) > 10 ? 1 : 0;
    extendPath(
      paths,
      Math.round((end / latest) * TILE_COLOURS),
      rectanglePath(left, top, width - gap, height - gap + (gap ? 0 : 0.1)),
    );
  }
  for (const [colour, d] of [...paths].sort((a, b) => a[0] - b[0]))
    addMark(svg, "path", { d, fill: rampColour(colour / TILE_COLOURS), class: "crisp" });
  // With split-K several cores write one tile, and the last is named.
  for (const tile of new Map(tiles.map((each) => [`${each.row},${each.column}`, each])).values()) {
    if (tile.width > 19 && tile.height > 15)
      addText(
        svg,
        tile.left + tile.width / 2,
        tile.top + tile.height / 2,
        String(tile.core),
        rampTextStyle(tile.end / latest),
      );
  }
  const d = [
    ...panel.row_cuts.map((row) => `M${snap(box.left - 4)} ${snap(box.top + row * down)}h${snap(box.width + 8)}`),
    ...panel.column_cuts.map(
      (column) => `M${snap(box.left + column * across)} ${snap(box.top - 4)}v${snap(box.height + 8)}`,
    ),
  ].join("");
  if (d !== "") for (const style of ["cut-edge", "cut"]) addMark(svg, "path", { d, class: style });
  return tiles;
}

/**
 * @param {Surface} surface
 * @param {TilesPlot} plot
 * @returns {Drawing}
 */
export function drawTiles(surface, plot) {
  const { svg, width } = surface;
  const latest = largestOf(plot.panels.flatMap((panel) => unpackTiles(panel.tiles).map((tile) => tile.end)));
  const legend = addRampLegend(surface, "written at", "0", `${numberText(latest)} us`);
  const grid = panelGrid(plot.panels.length, width);
  const across = Math.min(640, grid.width - 60);
  const heightOf = (/** @type {TilesPanel} */ panel) =>
    Math.max(48, Math.min(480, (across * panel.rows) / panel.columns));
  const pitch = largestOf(plot.panels.map(heightOf)) + 58;

  const tiles = plot.panels
    .flatMap((panel, index) => {
      const box = {
        left: grid.left(index) + 54,
        top: legend.y + 64 + grid.row(index) * pitch,
        width: across,
        height: heightOf(panel),
      };
      addText(svg, grid.left(index), box.top - 34, panel.title, "title", grid.width);
      addText(svg, box.left, box.top - 13, "0", "soft");
      addText(svg, box.left + box.width / 2, box.top - 13, "N", "soft middle");
      addText(svg, box.left + box.width, box.top - 13, numberText(panel.columns), "soft end");
      addText(svg, box.left - 8, box.top + 6, "0", "soft end");
      addText(svg, box.left - 8, box.top + box.height / 2, "M", "soft end");
      addText(svg, box.left - 8, box.top + box.height - 6, numberText(panel.rows), "soft end");
      return addMatrix(svg, panel, box, latest);
    })
    .reverse();

  /** @type {Drawing["tipAt"]} */
  const tipAt = (x, y) => {
    const tile = tiles.find(
      ({ left, top, width: wide, height }) => x >= left && x < left + wide && y >= top && y < top + height,
    );
    if (!tile) return "";
    const place = `${tile.rows} × ${tile.columns} at row ${tile.row}, column ${tile.column}`;
    return `${place}\ncore ${tile.core}, written at ${numberText(tile.end)} us`;
  };
  return { height: legend.y + 12 + grid.rows * pitch, tipAt };
}
