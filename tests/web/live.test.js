// The page that `berth serve` shows at "/".
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { SOURCE, atDesk, button, job, launchChromium, pool, shows } from "./harness.js";

const CONTEST = join(SOURCE, "examples/budget-controller/fleet.yaml");
const TRAIN = "/v1/bindings/default/train-job";

const browser = await launchChromium();
after(() => browser.close());
const scene = (name, body) => test(name, () => atDesk(browser, body));

const rowShows = (page, name, text) => shows(page, `#list tr:has([title="default/${name}"])`, text);

// By keyboard: the charts above a live list may grow between the two halves of a click.
async function openRow(page, name) {
  await page.getByRole("link", { name: `default/${name}` }).press("Enter");
  await shows(page, "#details-title", `default/${name}`);
}

scene("a binding is released, passes its check, preempts and runs", async (desk) => {
  const server = await desk.serve([CONTEST]);
  const page = await desk.open(server.url);
  await openRow(page, "train-job");
  await button(page, "Release").click();
  await rowShows(page, "train-job", "Admitting");
  await shows(page, ".facts", /default\/etl-job.*kept running by budget/);
  assert.equal((await server.ask(TRAIN)).state, "Admitting");

  await page.getByLabel("Advance the clock by").fill("10m");
  await button(page, "Advance").click();
  await shows(page, "#time", /^10m$/);
  await button(page, "Ready").click();
  await shows(page, "#timeline-readout", "1 preemption:");
  await button(page, "To next timer").click();
  await rowShows(page, "train-job", "Running");
  assert.equal((await server.ask(TRAIN)).startedAt, 630);

  await page.reload();
  await shows(
    page,
    ".history",
    /Suspended.*Admitting.*Preempted default\/etl-job.*10m30s.*Running/,
  );
});

scene("gates are removed one by one, and a binding is suspended", async (desk) => {
  const schedulingGates = [{ name: "example.com/a" }, { name: "example.com/b" }];
  const fleet = [
    pool(1, 4, "east"),
    pool(1, 4, "west"),
    job("stray", 1),
    job("gated", 1, {}, { schedulingGates }, { "berth.sim/cluster": "east" }),
  ];
  const server = await desk.serve([desk.write(fleet)]);
  const page = await desk.open(server.url);
  await openRow(page, "gated-job");
  await button(page, "Remove gate example.com/b").click();
  await button(page, "Remove all gates").waitFor({ state: "detached" });
  assert.deepEqual((await server.ask("/v1/bindings/default/gated-job")).gates, ["example.com/a"]);
  await button(page, "Remove gate example.com/a").click();
  await rowShows(page, "gated-job@east", "Running");

  await openRow(page, "stray-job");
  await button(page, "Suspend").click();
  await rowShows(page, "stray-job", "Suspended");
});

scene("what other clients do appears, and leaves the focus where it is", async (desk) => {
  const server = await desk.serve([desk.write([pool(1, 4)])]);
  const page = await desk.open(server.url);
  await shows(page, "#found", "There are no bindings");
  await server.ask("/v1/objects", job("first", 1));
  await page.getByRole("link", { name: "default/first-job" }).focus();
  await server.ask("/v1/objects", job("second", 2, { "run-for": "10m" }));
  await shows(page, "#load-readout", "default 75%");
  await page.keyboard.press("Enter");
  await shows(page, "#details-title", "default/first-job");
  await server.ask("/v1/commands", { delete: "job/default/first" });
  await shows(page, "#details-state", "Deleted");
});

scene("the focus stays with its binding and its state when they change places", async (desk) => {
  const held = (name) => job(name, 1, { suspend: true });
  const server = await desk.serve([desk.write([pool(1, 4), held("a"), held("b"), held("c")])]);
  const page = await desk.open(server.url);
  const focused = () => page.evaluate(() => document.activeElement.textContent);
  const release = (name) => server.ask("/v1/commands", { release: `default/${name}-job` });

  await page.getByRole("link", { name: "default/a-job" }).focus();
  await release("a");
  await shows(page, "#list", /b-job.*c-job.*a-job/);
  assert.equal(await focused(), "default/a-job");

  await page.getByRole("link", { name: "default/c-job" }).focus();
  await release("b");
  await shows(page, "#list", /c-job.*a-job.*b-job/);
  assert.equal(await focused(), "default/c-job");

  await page.locator("#states [value=Running]").focus();
  await server.ask("/v1/objects", job("wide", 9));
  await shows(page, "#states", /Scheduled.*Running/);
  assert.equal(await focused(), "Running 2");
});

scene("an order that no longer applies does not hand the focus to another", async (desk) => {
  const schedulingGates = [{ name: "example.com/a" }, { name: "example.com/b" }];
  const server = await desk.serve([
    desk.write([pool(1, 4), job("gated", 1, {}, { schedulingGates })]),
  ]);
  const page = await desk.open(server.url);
  await openRow(page, "gated-job");
  await button(page, "Remove gate example.com/a").focus();
  await server.ask("/v1/bindings/default/gated-job/ungate", { gate: "example.com/a" });
  await shows(page, "#details-orders", /^Remove gate example.com\/b$/);
  assert.equal(await page.locator("button:focus").count(), 0);
});

scene("use is measured inside one advance of the clock", async (desk) => {
  const server = await desk.serve([
    desk.write([pool(1, 4), job("brief", 4, { "arrive-at": "10m", "run-for": "15m" })]),
  ]);
  await server.ask("/v1/commands", { advance: "1h" });
  const { usage, seq } = await server.ask("/v1/overview");
  assert.deepEqual(usage.members[0].curves.cpu, [0, 0, 600, 100, 1500, 0]);
  assert.deepEqual(usage.members[0].nodes[0].use.cpu, [0, 25, 100]);
  assert.deepEqual(await server.ask(`/v1/overview?seen=${seq}`), {
    time: 3600,
    nextTime: null,
    speed: 0,
    firstSeq: 1,
    seq,
  });
});

scene("a refusal is shown in the server's words", async (desk) => {
  const page = await desk.open((await desk.serve([CONTEST])).url);
  await page.getByLabel("Advance the clock by").fill("<soon>");
  await button(page, "Advance").click();
  await shows(page, "#refusal", /The clock did not move.*<soon>/);
  desk.excuse(/status of 422/);
});

scene("a running clock is followed, and cannot be advanced", async (desk) => {
  const page = await desk.open((await desk.serve([CONTEST, "--clock", "60x"])).url);
  await shows(page, "#connection", "Live at 60×");
  const first = await page.locator("#time").innerText();
  await shows(page, "#time", new RegExp(`^(?!${first}$)`));
  assert.ok(await button(page, "Advance").isHidden());
});

scene("the token is asked for, refused, taken and kept", async (desk) => {
  const token = "0123456789abcdef0123456789abcdef";
  const page = await desk.open(
    (await desk.serve([CONTEST, "--token-file", desk.write(token, "token")])).url,
  );
  const enter = async (text) => {
    await page.getByLabel("Token").fill(text);
    await page.keyboard.press("Enter");
  };
  await shows(page, "#connection", "Token needed");
  assert.deepEqual(desk.errors, []);
  await enter("mistyped");
  await shows(page, "#token-refusal", "refused");
  desk.excuse(/status of 401/);
  await enter("“pasted with its quotes”");
  await enter(token);
  await openRow(page, "report-0-job");
  await button(page, "Release").click();
  await rowShows(page, "report-0-job", "Running");
  await page.reload();
  await rowShows(page, "report-0-job", "Running");
});

scene("the page comes back with its server", async (desk) => {
  const first = await desk.serve([CONTEST]);
  await first.ask("/v1/commands", { advance: "5m" });
  const page = await desk.open(first.url);
  await rowShows(page, "train-job", "Suspended");
  await first.stop();
  await shows(page, "#connection", "No connection");
  const second = await desk.serve(["--listen", new URL(first.url).host]);
  await second.ask("/v1/commands", { release: "default/train-job" });
  await rowShows(page, "train-job", "Admitting");
  await shows(page, "#load-note", "measured use since 5m");
  desk.excuse(/net::ERR_|status of 503/);
});

scene("bindings whose events are no longer kept are listed all the same", async (desk) => {
  const stream = job("brief", 1, { copies: 50, "arrive-every": "1m", "run-for": "30s" });
  const server = await desk.serve([
    desk.write([pool(1, 4), job("old", 1, { suspend: true }), stream]),
    "--keep-events",
    "40",
  ]);
  await server.ask("/v1/commands", { advance: "1h" });
  const page = await desk.open(server.url);
  await shows(page, "#load-note", "no longer kept");
  await rowShows(page, "old-job", "Suspended");
  await shows(page, "#states [value=Finished]", "Finished 50");
});

scene("the policy lets in nothing but the page's own script and style", async (desk) => {
  const policy = (await fetch((await desk.serve([])).url)).headers.get("Content-Security-Policy");
  assert.match(
    policy,
    /^default-src 'none'; script-src 'sha256-[^' ]+'; style-src 'sha256-[^' ]+';/,
  );
  assert.match(policy, /connect-src 'self';.*frame-ancestors 'none'/);
});
