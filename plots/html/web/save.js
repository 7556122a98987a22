// Saves a plot as an SVG file that stands alone: with its title, its own background and no style sheet.
import { addMark, addText } from "./svg.js";

const PAINT_PROPERTIES = [
  "fill",
  "fill-opacity",
  "stroke-opacity",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linejoin",
  "shape-rendering",
  "font-family",
  "font-size",
  "font-weight",
  "text-anchor",
];

/**
 * Copies an element, writing as attributes what the page's styles make different from its parent's.
 * @param {Element} original
 * @param {CSSStyleDeclaration | null} inherited
 */
function paintedCopy(original, inherited) {
  const copy = /** @type {Element} */ (original.cloneNode(original.tagName === "text"));
  const style = getComputedStyle(original);
  for (const name of ["class", "style", "data-tip"]) copy.removeAttribute(name);
  for (const name of PAINT_PROPERTIES) {
    const value = style.getPropertyValue(name);
    if (!inherited || inherited.getPropertyValue(name) !== value) copy.setAttribute(name, value);
  }
  for (const child of original.children) copy.appendChild(paintedCopy(child, style));
  return copy;
}

/**
 * @param {SVGSVGElement} svg
 * @param {string} title
 */
function standaloneSvg(svg, title) {
  const [margin, heading] = [20, 32];
  const { width, height } = svg.viewBox.baseVal;
  const box = { x: -margin, y: -margin - heading, width: width + 2 * margin, height: height + 2 * margin + heading };
  const extras = [
    svg.insertBefore(addMark(svg, "rect", { ...box, rx: 8, style: "fill:var(--page)" }), svg.firstChild),
    addText(svg, 0, 10 - heading, title, "title large", width),
  ];
  const copy = paintedCopy(svg, null);
  for (const extra of extras) extra.remove();
  copy.setAttribute("viewBox", `${box.x} ${box.y} ${box.width} ${box.height}`);
  copy.setAttribute("width", String(box.width));
  copy.setAttribute("height", String(box.height));
  return `${new XMLSerializer().serializeToString(copy)}\n`;
}

/**
 * @param {SVGSVGElement} svg
 * @param {Chart} chart
 */
export function saveSvg(svg, chart) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([standaloneSvg(svg, chart.title)], { type: "image/svg+xml" }));
  link.download = `${chart.id}.svg`;
  document.body.appendChild(link).click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
