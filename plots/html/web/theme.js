// Light or dark: as the system has it, until the reader chooses the other.
import { partOf } from "./controls.js";

const THEME_KEY = "cubesim-theme";

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    // A browser that blocks sites' data throws, and the choice then lasts until a reload.
    if (!(error instanceof DOMException)) throw error;
  }
}

export function attachTheme() {
  const { dataset } = document.documentElement;
  withStorage((storage) => (dataset.theme = storage.getItem(THEME_KEY) || ""));
  partOf(document.body, "#theme").onclick = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const other = (dataset.theme || system) === "dark" ? "light" : "dark";
    const choice = other === system ? "" : other;
    dataset.theme = choice;
    withStorage((storage) => storage.setItem(THEME_KEY, choice));
  };
}
