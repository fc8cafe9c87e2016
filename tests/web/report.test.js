// `berth run --report`, opened from its file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { HIGH, SOURCE, atDesk, button, job, launchChromium, own, pool, shows } from "./harness.js";

const TOUR = join(SOURCE, "scenarios/tour.yaml");
const BUSY = join(SOURCE, "scenarios/deferred-preemption.yaml");

const browser = await launchChromium();
after(() => browser.close());
const scene = (name, body) => test(name, () => atDesk(browser, body));

const names = (page) => page.locator("#list td.name").allInnerTexts();
const picture = (page, id) => page.locator(id).evaluate((canvas) => canvas.toDataURL());
const nextFrame = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

scene("the figures are those of the result", async (desk) => {
  const { url, result } = desk.report([BUSY, "--set", "preemptionTiming=Eager"]);
  const { bindings, preemption } = result.summary;
  const page = await desk.open(url);
  for (const [state, count] of Object.entries(bindings))
    await shows(page, `#states [value=${state}] .count`, new RegExp(`^${count}$`));
  assert.ok(preemption.needless > 0);
  await shows(page, "#figures", `Victims${preemption.victims}${preemption.needless} needless`);
  await shows(page, "#timeline-readout", `${preemption.victims} preemptions`);
  await shows(page, "#settings", "preemptionTiming=Eager");
});

scene("a search narrows the list, and a binding opens its explanation", async (desk) => {
  const page = await desk.open(desk.report([TOUR]).url);
  await page.getByLabel("Search bindings").fill("WEST running");
  await shows(page, "#found", "2 bindings found");
  assert.deepEqual((await names(page)).sort(), [
    "default/index-deployment",
    "default/web-deployment",
  ]);
  await page.getByLabel("Search bindings").fill("nothing-so-named");
  await shows(page, "#found", "No binding matches");
  await page.getByLabel("Search bindings").fill("");
  await page.locator("#states [value=Pending]").click();
  await shows(page, "#found", "1 binding found");
  await page.getByRole("link", { name: "default/gateway-deployment" }).click();
  await shows(page, "#details .members", "untolerated taint");
  await shows(page, "#details .facts", "6 replicas");
  await page.reload();
  await shows(page, "#details-title", "default/gateway-deployment");
});

scene("a gang's panel shows its pod sets, its checkpoint and what does not fit", async (desk) => {
  const role = (replicas, requests) => ({
    replicas,
    template: { spec: { containers: [{ name: "pytorch", image: "a", resources: { requests } }] } },
  });
  const gang = (name, workers) => ({
    apiVersion: "kubeflow.org/v1",
    kind: "PyTorchJob",
    metadata: {
      name,
      annotations: { "berth.sim/run-for": "2h", "berth.sim/checkpoint-every": "30m" },
    },
    spec: {
      pytorchReplicaSpecs: {
        Master: role(1, { cpu: "500m", memory: "1536Mi" }),
        Worker: role(workers, { cpu: 2 }),
      },
    },
  });
  const capacity = { cpu: 8, memory: "8Gi" };
  const nodes = own("NodePool", { count: 1, template: { status: { capacity } } });
  const input = desk.write([nodes, gang("a", 2), gang("b", 3)]);
  const page = await desk.open(desk.report(["--until", "40m", input]).url);
  await page.getByRole("link", { name: "default/a-pytorchjob" }).click();
  await shows(page, "#details .facts", /3 replicas.*×3.*40m of 2h done.*Saved30m of work/);
  await shows(page, "#details .sets", /master1Each requests 0.5\scpu, 1.5Gi\smemory.*worker2/);
  await page.getByRole("link", { name: "default/b-pytorchjob" }).click();
  await shows(page, "#details-state", "the gang has nodes for 2 of its 4 pods");
  await shows(page, "#details .members", "Room for 0 of 2 pods of set worker");
});

scene("a LeaderWorkerSet's panel counts its groups by their flavors", async (desk) => {
  const kueue = (kind, name, spec) => ({
    apiVersion: "kueue.x-k8s.io/v1beta2",
    kind,
    metadata: { name },
    spec,
  });
  const quota = (name) => ({ name, resources: [{ name: "cpu", nominalQuota: 2 }] });
  const main = { name: "main", image: "a", resources: { requests: { cpu: 1 } } };
  const input = desk.write([
    own("NodePool", { count: 1, template: { status: { capacity: { cpu: 8 } } } }),
    kueue("ResourceFlavor", "old", {}),
    kueue("ResourceFlavor", "new", {}),
    kueue("LocalQueue", "team", { clusterQueue: "all" }),
    kueue("ClusterQueue", "all", {
      namespaceSelector: {},
      resourceGroups: [{ coveredResources: ["cpu"], flavors: [quota("old"), quota("new")] }],
    }),
    {
      apiVersion: "leaderworkerset.x-k8s.io/v1",
      kind: "LeaderWorkerSet",
      metadata: { name: "a", labels: { "kueue.x-k8s.io/queue-name": "team" } },
      spec: {
        replicas: 3,
        leaderWorkerTemplate: { size: 1, workerTemplate: { spec: { containers: [main] } } },
      },
    },
  ]);
  const page = await desk.open(desk.report([input]).url);
  await page.getByRole("link", { name: "default/a-leaderworkerset" }).click();
  await shows(page, "#details .sets", /in 2 groups: cpu from old.*in 1 group: cpu from new/);
});

for (const [byWhom, setting, lost] of [
  ["a binding", "true", "Was preempted"],
  ["a member", "false", "1 pod preempted"],
])
  scene(`a victim of ${byWhom} links to its preemptor, and back`, async (desk) => {
    const notes = { "arrive-at": "10m", "run-for": "5m" };
    const policy = {
      apiVersion: "policy.karmada.io/v1alpha1",
      kind: "PropagationPolicy",
      metadata: { name: "jobs" },
      spec: {
        resourceSelectors: [{ apiVersion: "batch/v1", kind: "Job" }],
        placement: {
          replicaScheduling: {
            replicaSchedulingType: "Divided",
            replicaDivisionPreference: "Aggregated",
          },
        },
      },
    };
    const fleet = [
      own("Scenario", { bindingPreemption: setting === "true" }),
      pool(1, 4),
      HIGH,
      job("low", 4),
      job("urgent", 4, notes, { priorityClassName: "high" }),
    ];
    const page = await desk.open(
      desk.report([desk.write(setting === "true" ? [...fleet, policy] : fleet)]).url,
    );
    await shows(page, "#timeline-readout", "1 preemption:");
    await page.getByRole("link", { name: "default/low-job" }).click();
    await shows(page, ".history", `${lost} by default/urgent-job`);
    await page.locator(".history a").click();
    await shows(page, ".history", /Preempted (1 pod of )?default\/low-job/);
    await page.goBack();
    await shows(page, "#details-title", "default/low-job");
  });

scene("use is what was requested, for as long as it was", async (desk) => {
  const steps = [{ at: "30m", fail: "node/main-1" }];
  const fleet = [
    pool(2, 4),
    job("half", 2, { "run-for": "10m" }),
    own("Scenario", { until: "40m", steps }),
  ];
  const page = await desk.open(desk.report([desk.write(fleet)]).url);
  await shows(page, "#load-readout", /At 40m.*default 0%/);
  await page.locator("#load").press("ArrowRight");
  await shows(page, "#load-readout", "default 25%");
  await page.locator("#heat").press("ArrowRight");
  await shows(page, "#heat-readout", /main-0.*cpu: 0% at the end, mean 13%, peak 50%/);
  await page.locator("#heat").press("ArrowRight");
  await shows(page, "#heat-readout", /main-1.*down.*peak 0%/);
});

scene("the keyboard is enough", async (desk) => {
  const page = await desk.open(desk.report([BUSY]).url);
  const focused = () => page.evaluate(() => document.activeElement.id);
  await shows(page, "#list", "research");
  await page.keyboard.press("/");
  await page.keyboard.type("training-1");
  await shows(page, "#found", "9 bindings found");
  for (let presses = 0; (await focused()) !== "timeline"; presses++) {
    assert.ok(presses < 20);
    await page.keyboard.press("Tab");
  }
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await shows(page, "#details-title", "default/training-10-job");
  assert.equal(await focused(), "details-title");
  await page.keyboard.press("Escape");
  await page.locator("#details").waitFor({ state: "hidden" });
  assert.equal(await focused(), "timeline");
  await page.keyboard.press("+");
  await page.locator("#zoom [value=Infinity]:not([aria-disabled])").waitFor();
  await page.keyboard.press("0");
  await page.locator("#zoom [value=Infinity][aria-disabled]").waitFor();
});

scene("dragging zooms both charts, and a click opens a row", async (desk) => {
  const page = await desk.open(desk.report([TOUR]).url);
  await shows(page, "#list", "train-job");
  await nextFrame(page);
  const whole = await picture(page, "#timeline");
  const { x, y } = await page.locator("#load").boundingBox();
  await page.mouse.move(x + 400, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 600, y + 20);
  await page.mouse.up();
  await nextFrame(page);
  assert.notEqual(await picture(page, "#timeline"), whole);
  await button(page, "Reset").click();
  await nextFrame(page);
  assert.equal(await picture(page, "#timeline"), whole);
  await page.locator("#timeline").click({ position: { x: 300, y: 4 * 24 + 12 } });
  await shows(page, "#details-title", "default/train-job");
});

scene("a message is text, whatever is in it", async (desk) => {
  const message = '</script><!-- <b id="bold">R&D</b> &amp; "so on"';
  const steps = [
    { check: { binding: "default/ask-job", name: "budget", state: "Rejected", message } },
    { expect: { binding: "default/ask-job", message: "<i>other</i>" } },
  ];
  const check = {
    apiVersion: "kueue.x-k8s.io/v1beta2",
    kind: "AdmissionCheck",
    metadata: { name: "budget" },
    spec: { controllerName: "example.com/b" },
  };
  const fleet = [
    pool(1, 4),
    check,
    job("ask", 1, { "admission-checks": "budget" }),
    own("Scenario", { steps }),
  ];
  const page = await desk.open(
    `${desk.report([desk.write(fleet)], 1).url}#binding=default/ask-job`,
  );
  await shows(page, ".history", message);
  await shows(page, "#failures", /1 of 1 expectation failed.*<i>other<\/i>/);
  assert.equal(await page.locator("b, #failures i").count(), 0);
});

scene("namesakes in two members are told apart", async (desk) => {
  const twin = (cluster, cpu) => job("twin", cpu, {}, {}, { "berth.sim/cluster": cluster });
  const fleet = [pool(1, 4, "east"), pool(1, 4, "west"), twin("east", 1), twin("west", 9)];
  const page = await desk.open(desk.report([desk.write(fleet)]).url);
  await page.getByRole("link", { name: "default/twin-job@west" }).click();
  await shows(page, "#details-state", "Insufficient cpu");
  await page.getByRole("link", { name: "default/twin-job@east" }).click();
  await shows(page, "#details-state", "Running");
});

scene("a fleet with no work has a page too", async (desk) => {
  const page = await desk.open(desk.report([desk.write([own("Scenario", {})])]).url);
  await shows(page, "#found", "There are no bindings");
  for (const id of ["#load", "#timeline"])
    for (const key of ["ArrowDown", "ArrowRight", "+", "Enter"]) await page.locator(id).press(key);
});

scene("it fits a phone, and follows the theme", async (desk) => {
  const page = await desk.open(desk.report([BUSY]).url, { viewport: { width: 360, height: 700 } });
  await shows(page, "#list", "research");
  await nextFrame(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  const light = await picture(page, "#timeline");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.waitForFunction(
    (old) => document.querySelector("#timeline").toDataURL() !== old,
    light,
  );
});

scene("the same input gives the same file", async (desk) => {
  for (const words of [["a.html"], ["b.html", "--reference"]])
    desk.berth(["run", BUSY, "--report", ...words]);
  const [first, second] = ["a.html", "b.html"].map((name) => readFileSync(join(desk.folder, name)));
  assert.ok(first.equals(second));
});

scene("of 100,000 bindings, any one can be found and opened", async (desk) => {
  const many = job("task", 4, { copies: 100_000, "arrive-every": "1s", "run-for": "10s" });
  const page = await desk.open(desk.report([desk.write([pool(12, 4), many])]).url);
  await shows(page, "#timeline-readout", "100,000 bindings");
  assert.ok((await page.locator("*").count()) < 1000);
  await page.getByLabel("Search bindings").fill("task-98765-");
  await page.getByRole("link", { name: "default/task-98765-job" }).click();
  await shows(page, ".history", /1d3h26m5s.*Running.*1d3h26m15s.*Finished/);
});
