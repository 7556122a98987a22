// Opens each kind of report in headless Chromium, as a reader would. Usage: node reports_test.js CUBESIM
import process from "node:process";
import { Browser } from "../../scripts/browser/chromium.js";
import * as pageTests from "./page_tests.js";
import * as timelineTests from "./timeline_tests.js";

Browser.use(async (browser) => {
  for (const [name, test] of Object.entries({ ...pageTests, ...timelineTests })) {
    try {
      await test(browser);
      console.log(`passed: ${name}`);
    } catch (error) {
      console.log(`FAILED: ${name}`, error);
      process.exitCode = 1;
    }
  }
});
