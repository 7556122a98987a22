// Marks, text and legends. Users' text only ever becomes a text node.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const FONT_FAMILY = getComputedStyle(document.body).fontFamily;
const LINE_HEIGHT = 16;

/** @param {number} value */
export function snap(value) {
  return Math.round(value * 10) / 10;
}

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function addMark(parent, tag, attributes) {
  const mark = document.createElementNS(SVG_NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) {
    mark.setAttribute(name, String(typeof value === "number" ? snap(value) : value));
  }
  return parent.appendChild(mark);
}

/** @param {string} tone */
export function filled(tone) {
  return `fill:var(--${tone})`;
}

/** @param {string} tone */
export function stroked(tone) {
  return `stroke:var(--${tone})`;
}

/**
 * @param {string} text
 * @param {string} style Classes of report.css.
 */
export function textWidth(text, style = "") {
  const size = style.includes("title") ? "600 13px" : "12px";
  ruler.font = `${size} ${FONT_FAMILY}`;
  return ruler.measureText(text).width;
}

/**
 * Text centred on `y`. What does not fit in `room` is cut from its middle, and a tip shows the whole.
 * @param {Element} parent
 * @param {number} x
 * @param {number} y
 * @param {string} text
 */
export function addText(parent, x, y, text, style = "", room = Infinity) {
  const letters = [...text];
  let shown = text;
  for (let kept = Math.min(letters.length, 200) >> 1; kept > 0 && textWidth(shown, style) > room; kept--) {
    shown = `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}`;
  }
  const mark = addMark(parent, "text", { x, y: y + 4, class: style });
  mark.textContent = shown;
  if (shown !== text) mark.setAttribute("data-tip", text);
  return mark;
}

/**
 * As addText(), but broken at spaces into lines that fit. Returns the height that the lines after the first add.
 * @param {Element} parent
 * @param {number} x
 * @param {number} y
 * @param {string} text
 * @param {string} style
 * @param {number} room
 */
export function addLines(parent, x, y, text, style, room) {
  const mostLines = 3;
  const [first, ...words] = text.split(" ");
  const lines = [first];
  for (const word of words) {
    const longer = `${lines[lines.length - 1]} ${word}`;
    if (lines.length < mostLines && textWidth(longer, style) > room) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  lines.forEach((line, index) => addText(parent, x, y + index * LINE_HEIGHT, line, style, room));
  return (lines.length - 1) * LINE_HEIGHT;
}

/**
 * A rectangle as part of a path, so that thousands of them make one element.
 * @param {number} left
 * @param {number} top
 * @param {number} width
 * @param {number} height
 */
export function rectanglePath(left, top, width, height) {
  const across = snap(snap(left + width) - snap(left));
  return `M${snap(left)} ${snap(top)}h${across}v${snap(height)}h${-across}z`;
}

/**
 * @template Name
 * @param {Map<Name, string>} paths
 * @param {Name} name
 * @param {string} more
 */
export function extendPath(paths, name, more) {
  paths.set(name, (paths.get(name) || "") + more);
}

/**
 * The sample of a series: "box", "line", "dashes", "arrow", "dots", "rings" or "curve".
 * @param {Element} parent
 * @param {number} x
 * @param {number} y
 * @param {string} tone
 * @param {string} style
 */
export function addSymbol(parent, x, y, tone, style) {
  if (style === "box")
    return addMark(parent, "rect", { x: x - 5, y: y - 5, width: 10, height: 10, rx: 2, style: filled(tone) });
  if (style === "rings") return addMark(parent, "circle", { cx: x, cy: y, r: 4, class: "ring", style: stroked(tone) });
  if (style === "dots" || style === "curve")
    return addMark(parent, "circle", { cx: x, cy: y, r: 4, class: "dot", style: filled(tone) });
  const head = style === "arrow" ? "m-5 -3l5 3l-5 3" : "";
  return addMark(parent, "path", { d: `M${x - 7} ${y}h14${head}`, class: style, style: stroked(tone) });
}

/**
 * Draws a legend at the top, and returns the height that it takes.
 * @param {Surface} surface
 * @param {(Key & {style?: string})[]} keys
 */
export function addLegend({ svg, width }, keys) {
  let x = 0;
  let y = 10;
  for (const key of keys) {
    const needed = Math.min(width, 20 + textWidth(key.label));
    if (x > 0 && x + needed > width) [x, y] = [0, y + 20];
    addSymbol(svg, x + 7, y, key.tone, key.style || "box");
    y += addLines(svg, x + 19, y, key.label, "", width - 20);
    x += needed + 16;
  }
  return keys.length > 0 ? y + 20 : 0;
}

/**
 * Equal columns for small plots side by side.
 * @param {number} count
 * @param {number} width
 */
export function panelGrid(count, width) {
  const gap = 28;
  const across = Math.max(1, Math.min(count, Math.floor(width / 400)));
  const each = (width - gap * (across - 1)) / across;
  return {
    width: each,
    rows: Math.ceil(count / across),
    left: (/** @type {number} */ index) => (index % across) * (each + gap),
    row: (/** @type {number} */ index) => Math.floor(index / across),
  };
}
