// Buttons, menus and other parts that scripts add to the page.

/**
 * @param {Element} parent
 * @param {string} selector
 */
export function partOf(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/**
 * @param {Element} parent
 * @param {string} tag
 */
export function addElement(parent, tag, className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

/**
 * @param {Element} bar
 * @param {string} text
 * @param {string} meaning
 * @param {() => void} action
 */
export function addButton(bar, text, meaning, action) {
  const button = addElement(bar, "button");
  Object.assign(button, { textContent: text, title: meaning, onclick: action });
  button.setAttribute("aria-label", meaning);
  return button;
}

/**
 * @param {Element} bar
 * @param {Menu} menu
 * @param {Record<string, string>} choices
 * @param {() => void} redraw
 */
export function addMenu(bar, { name, options, initial }, choices, redraw) {
  choices[name] = initial;
  if (options.length < 2) return;
  const label = addElement(bar, "label");
  label.textContent = name;
  const select = label.appendChild(document.createElement("select"));
  select.name = name;
  for (const option of options) select.add(new Option(option, option, false, option === initial));
  select.onchange = () => {
    choices[name] = select.value;
    redraw();
  };
}

/**
 * The code is selected first, so that it can be copied by hand if the browser withholds the clipboard.
 * @param {Element} block
 */
export function addCopyButton(block) {
  const code = partOf(block, "pre");
  const button = addButton(block, "Copy", "Copy to the clipboard", async () => {
    getSelection()?.selectAllChildren(code);
    await navigator.clipboard.writeText(code.textContent || "");
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

/** A menu in the header that leads to each part of the report. */
export function addContentsMenu() {
  const headings = [...document.querySelectorAll("main > * > h2, main > figure h2, main > details > summary")];
  const select = partOf(document.body, "nav").appendChild(document.createElement("select"));
  select.setAttribute("aria-label", "Go to a part of the report");
  for (const text of ["Go to", ...headings.map((heading) => heading.textContent)]) select.add(new Option(text || ""));
  select.onchange = () => {
    const part = headings[select.selectedIndex - 1].closest("main > *");
    if (part instanceof HTMLDetailsElement) part.open = true;
    part?.scrollIntoView();
    select.selectedIndex = 0;
  };
}
