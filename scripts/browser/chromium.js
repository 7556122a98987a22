// Drives a headless Chromium over its DevTools pipe, for the reports' test and the manual's pictures.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--hide-scrollbars",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-dev-shm-usage",
];

/** One tab. The program is `chromium` on the PATH, or what the variable CHROMIUM names. */
export class Browser {
  constructor() {
    this.profile = mkdtempSync(join(tmpdir(), "cubesim-chromium-"));
    // Chromium does not start as root with its sandbox on.
    const flags = [...FLAGS, `--user-data-dir=${this.profile}`, ...(process.getuid() === 0 ? ["--no-sandbox"] : [])];
    this.child = spawn(process.env.CHROMIUM ?? "chromium", flags, {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    /** @type {Promise<Error>} */
    this.ended = new Promise((resolve) => {
      this.child.on("error", resolve).on("exit", () => resolve(new Error("Chromium has ended")));
    });
    /** @type {Map<number | string, (message: any) => void>} Waiters, by a call's number or an event's name. */
    this.waiters = new Map();
    this.calls = 0;
    this.isButtonDown = false;
    /** @type {string | undefined} */
    this.session = undefined;
    /** @type {string[]} What the open page logged, threw or showed in a dialog. */
    this.complaints = [];
    /** @type {string[]} What it asked for, itself included. */
    this.requests = [];

    let unread = "";
    this.child.stdio[3].on("error", () => {}); // `ended` reports it.
    this.child.stdio[4].setEncoding("utf8").on("data", (/** @type {string} */ chunk) => {
      const messages = (unread + chunk).split("\0");
      unread = messages.pop() ?? "";
      for (const message of messages) this.receive(JSON.parse(message));
    });
  }

  /**
   * Runs `work` with a browser, and closes it whatever happens.
   * @param {(browser: Browser) => Promise<void>} work
   */
  static async use(work) {
    const browser = new Browser();
    try {
      const { targetId } = await browser.call("Target.createTarget", { url: "about:blank" });
      browser.session = (await browser.call("Target.attachToTarget", { targetId, flatten: true })).sessionId;
      for (const domain of ["Page", "Runtime", "Log", "Network"]) await browser.call(`${domain}.enable`);
      await work(browser);
    } finally {
      browser.child.stdio[3].end();
      await browser.ended;
      rmSync(browser.profile, { recursive: true, force: true, maxRetries: 10 });
    }
  }

  /** @param {{id?: number, method: string, params: any}} message */
  receive(message) {
    const { id, method, params } = message;
    this.waiters.get(id ?? method)?.(message);
    if (method === "Network.requestWillBeSent") this.requests.push(params.request.url);
    if (method === "Page.javascriptDialogOpening") this.call("Page.handleJavaScriptDialog", { accept: true });
    if (/exceptionThrown|consoleAPICalled|entryAdded|DialogOpening/.test(method)) {
      this.complaints.push(JSON.stringify(params));
    }
  }

  /**
   * @param {number | string} key
   * @returns {Promise<any>}
   */
  waitFor(key) {
    return new Promise((resolve, reject) => {
      this.waiters.set(key, resolve);
      this.ended.then(reject);
    });
  }

  /** @param {string} method Of the DevTools protocol. */
  async call(method, params = {}) {
    const id = ++this.calls;
    this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.session })}\0`);
    const { result, error } = await this.waitFor(id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /** @param {string} path */
  async open(path, { width = 1200, height = 900, scheme = "light" } = {}) {
    await this.call("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
    await this.call("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: scheme }] });
    [this.complaints, this.requests] = [[], []];
    await Promise.all([
      this.waitFor("Page.loadEventFired"),
      this.call("Page.navigate", { url: pathToFileURL(path).href }),
    ]);
  }

  /**
   * Runs `code` in the page, once the page has drawn what it had to.
   * @template Value
   * @param {(...parts: any[]) => Value} code It can use nothing from outside but its arguments.
   * @param {unknown[]} parts
   * @returns {Promise<Awaited<Value>>}
   */
  async evaluate(code, ...parts) {
    const drawn = "new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))";
    const expression = `${drawn}.then(() => (${code})(...${JSON.stringify(parts)}))`;
    const answer = await this.call("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
    if (answer.exceptionDetails) throw new Error(answer.exceptionDetails.exception.description);
    return answer.result.value;
  }

  /**
   * @param {string} chart
   * @param {string} meaning The button's title.
   */
  press(chart, meaning) {
    const selector = `[data-chart="${chart}"] button[title="${meaning}"]`;
    return this.evaluate((button) => document.querySelector(button).click(), selector);
  }

  /**
   * With the left button, where one is involved.
   * @param {string} type "mouseMoved", "mousePressed" or "mouseReleased".
   * @param {number} x
   * @param {number} y
   */
  mouse(type, x, y) {
    if (type !== "mouseMoved") this.isButtonDown = type === "mousePressed";
    const button = type !== "mouseMoved" || this.isButtonDown ? "left" : "none";
    return this.call("Input.dispatchMouseEvent", { type, x, y, button, clickCount: 1 });
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  async click(x, y) {
    for (const type of ["mousePressed", "mouseReleased"]) await this.mouse(type, x, y);
  }

  /**
   * The file that a chart's "Save SVG" gives.
   * @param {string} chart
   */
  async savedSvg(chart) {
    await this.evaluate(() => {
      addEventListener("click", (event) => event.target instanceof HTMLAnchorElement && event.preventDefault());
      URL.createObjectURL = (saved) => {
        Object.assign(window, { saved });
        return "about:blank";
      };
    });
    await this.press(chart, "Save as SVG");
    return this.evaluate(() => /** @type {Blob} */ (Reflect.get(window, "saved")).text());
  }
}
