// Times the page on fleet.yaml, as a report and live: `BERTH=./berth node bench/web/measure.js`.
// Each figure is the median of five runs, in processor time of the page's main thread.
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Desk, launchChromium, shows } from "../../tests/web/harness.js";

/** @import { Page } from "playwright-core" */

const FLEET = fileURLToPath(new URL("fleet.yaml", import.meta.url));
const RUNS = 5;

/** @type {Record<string, (page: Page) => Promise<unknown>>} */
const ACTIONS = {
  open: (page) => shows(page, "#timeline-readout", "100,000 bindings"),
  "sort by name": (page) => page.locator("#list th.name button").dispatchEvent("click"),
  "zoom in": (page) => page.locator("#timeline").press("+"),
  search: (page) => page.locator("#search").fill("batch-9"),
  "open a binding": async (page) => {
    await page.locator("#list a").first().dispatchEvent("click");
    await shows(page, "#details", "History");
  },
};

/**
 * @param {Desk} desk
 * @param {string} url
 * @returns {Promise<number[]>} milliseconds for each action
 */
async function timeActions(desk, url) {
  /** @type {Page} */
  const page = await desk.open("about:blank");
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.goto(url);
  const spent = [0];
  for (const act of Object.values(ACTIONS)) {
    await act(page);
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    const { metrics } = await session.send("Performance.getMetrics");
    spent.push(1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN));
  }
  await page.close();
  return spent.slice(1).map((total, i) => total - spent[i]);
}

/** @param {Desk} desk @param {string} url */
async function medians(desk, url) {
  /** @type {number[][]} */
  const runs = [];
  while (runs.length < RUNS) runs.push(await timeActions(desk, url));
  /** @param {number} action */
  const median = (action) => runs.map((run) => run[action]).sort((a, b) => a - b)[RUNS >> 1];
  return Object.fromEntries(Object.keys(ACTIONS).map((name, i) => [name, Math.round(median(i))]));
}

const desk = new Desk(await launchChromium());
try {
  const { url } = desk.report([FLEET]);
  console.log(`The report has ${(statSync(new URL(url)).size / 1e6).toFixed(1)} MB. Milliseconds:`);
  const server = await desk.serve([FLEET]);
  await server.ask("/v1/commands", { advance: "28h" });
  console.table({ report: await medians(desk, url), live: await medians(desk, server.url) });
} finally {
  await desk.clear();
  await desk.browser.close();
}
