// Tables that the reader can order by any column.
import { addButton } from "./controls.js";

const wordOrder = new Intl.Collator("en", { numeric: true });

/**
 * @param {string} first
 * @param {string} second
 * @param {boolean} numbers
 */
function compareCells(first, second, numbers) {
  return (numbers && parseFloat(first) - parseFloat(second)) || wordOrder.compare(first, second);
}

/** @param {HTMLTableElement} table */
export function makeSortable(table) {
  const [head, ...rows] = table.rows;
  for (const heading of head.cells) {
    const title = heading.textContent || "";
    const textOf = (/** @type {HTMLTableRowElement} */ row) => row.cells[heading.cellIndex].textContent || "";
    heading.textContent = "";
    addButton(heading, title, `Sort by ${title}`, () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const each of head.cells) each.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      rows.sort((a, b) => sign * compareCells(textOf(a), textOf(b), heading.className === "number"));
      head.after(...rows);
    });
  }
}
