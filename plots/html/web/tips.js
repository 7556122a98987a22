// The one tip that follows the pointer over plots.
import { partOf } from "./controls.js";

export function hideTip() {
  partOf(document.body, "#tip").textContent = "";
}

/** Whatever moves a plot from under the pointer, or the reader's attention from it, ends the tip. */
export function attachTipEndings() {
  for (const type of ["scroll", "resize", "blur", "keydown", "pointerdown"]) addEventListener(type, hideTip, true);
}

/**
 * @param {HTMLElement} area
 * @param {() => Drawing} current
 */
export function attachTips(area, current) {
  const tip = partOf(document.body, "#tip");
  const show = (/** @type {PointerEvent} */ event) => {
    // A drag goes on outside the plot, and has no tip.
    if (area.hasPointerCapture(event.pointerId) && event.type === "pointermove") return hideTip();
    const { left, top } = area.getBoundingClientRect();
    const { tipAt } = current();
    const own = /** @type {Element} */ (event.target).getAttribute("data-tip");
    tip.textContent = own || (tipAt ? tipAt(event.clientX - left, event.clientY - top) : "");
    const x = Math.max(8, Math.min(event.clientX + 14, document.documentElement.clientWidth - tip.offsetWidth - 8));
    const y = event.clientY + (event.clientY + tip.offsetHeight + 24 > innerHeight ? -tip.offsetHeight - 10 : 16);
    tip.style.transform = `translate(${x}px, ${y}px)`;
  };
  area.addEventListener("pointermove", show);
  // A finger cannot hover, so a tap shows the tip, and it stays until the next touch.
  area.addEventListener("pointerdown", (event) => event.pointerType === "touch" && show(event));
  area.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && hideTip());
}
