// What the browser tests share: a scratch folder, berth, and pages that must log no error.
// @ts-nocheck
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const SOURCE = fileURLToPath(new URL("../..", import.meta.url));
export const BERTH = resolve(process.env.BERTH ?? join(SOURCE, "berth"));
const PATIENCE_MS = 60_000; // only a hang takes this long

export function launchChromium() {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  assert.ok(executablePath, "there is no chromium on PATH: install it, or set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Desk {
  folder = mkdtempSync(join(tmpdir(), "berth-web-"));
  /** What pages logged or threw, and what they asked of anyone but their own server. */
  errors = [];
  contexts = [];
  servers = [];

  constructor(browser) {
    this.browser = browser;
  }

  /** A file of text, or a List of objects. */
  write(content, name = "input.json") {
    const list = { apiVersion: "v1", kind: "List", items: content };
    writeFileSync(join(this.folder, name), Array.isArray(content) ? JSON.stringify(list) : content);
    return join(this.folder, name);
  }

  berth(words, status = 0) {
    const done = spawnSync(BERTH, words, { cwd: this.folder, encoding: "utf8" });
    assert.equal(done.status, status, done.stderr);
    return done.stdout;
  }

  /** Gives the report's address, and the run's summary as JSON. */
  report(words, status = 0) {
    const result = this.berth(
      ["run", "--summary", "-o", "json", "--report", "r.html", ...words],
      status,
    );
    return { url: pathToFileURL(join(this.folder, "r.html")).href, result: JSON.parse(result) };
  }

  /** On loopback, with a manual clock unless the words say otherwise. */
  async serve(words) {
    const flags = ["--db", "state.db", "--listen", "127.0.0.1:0", "--clock", "manual"];
    const options = { cwd: this.folder, stdio: ["ignore", "pipe", "inherit"] };
    const child = spawn(BERTH, ["serve", ...flags, ...words], options);
    const exit = once(child, "exit");
    const stop = async () => {
      child.kill();
      assert.deepEqual(await exit, [0, null]);
    };
    this.servers.push(stop);
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exit]);
    const url = /^listening on (.*)/.exec(line)[1];
    const ask = async (path, body) => {
      const reply = await fetch(url + path, body && { method: "POST", body: JSON.stringify(body) });
      assert.equal(reply.status, 200, await reply.clone().text());
      return reply.json();
    };
    return { url, stop, ask };
  }

  async open(url, options = {}) {
    const context = await this.browser.newContext({
      viewport: { width: 1280, height: 900 },
      ...options,
    });
    this.contexts.push(context);
    const page = await context.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.errors.push(error.stack));
    page.on("console", (said) => said.type() === "error" && this.errors.push(said.text()));
    page.on("request", (request) => {
      const own = request.url().startsWith(url.split("#")[0]) || request.url().startsWith("data:");
      if (!own) this.errors.push(`asked for ${request.url()}`);
    });
    await page.goto(url);
    return page;
  }

  /** Takes away the errors that a test has caused on purpose. */
  excuse(pattern) {
    this.errors = this.errors.filter((error) => !pattern.test(error));
  }

  async clear() {
    for (const context of this.contexts) await context.close();
    for (const stop of this.servers) await stop();
    rmSync(this.folder, { recursive: true });
  }
}

/** Runs `body` at a desk of its own, and fails if a page logged an error. */
export async function atDesk(browser, body) {
  const desk = new Desk(browser);
  try {
    await body(desk);
  } finally {
    const errors = [...desk.errors];
    await desk.clear();
    // Also after a failure, of which a page's error is the likely cause.
    assert.deepEqual(errors, []);
  }
}

/** Waits until the element's text matches. */
export async function shows(page, selector, text) {
  const element = page.locator(selector);
  await element
    .filter({ hasText: text })
    .first()
    .waitFor()
    .catch(async () => {
      assert.fail(`${selector} does not show ${text}, but: ${await element.allInnerTexts()}`);
    });
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const own = (kind, spec, name = "main") => ({
  apiVersion: "berth.sim/v1",
  kind,
  metadata: { name },
  spec,
});

export const pool = (count, cpu, cluster) =>
  own("NodePool", { count, cluster, template: { status: { capacity: { cpu } } } }, cluster);

/** `notes` are berth.sim/ annotations, and `pod` goes into the pod's spec. */
export function job(name, cpu, notes = {}, pod = {}, labels = {}) {
  const annotations = Object.fromEntries(
    Object.entries(notes).map(([key, value]) => [`berth.sim/${key}`, `${value}`]),
  );
  const containers = [{ name: "main", image: "app", resources: { requests: { cpu } } }];
  const template = { spec: { restartPolicy: "Never", containers, ...pod } };
  return {
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { name, annotations, labels },
    spec: { template },
  };
}

export const HIGH = {
  apiVersion: "scheduling.k8s.io/v1",
  kind: "PriorityClass",
  metadata: { name: "high" },
  value: 100,
};
