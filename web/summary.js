// The head of the page: the figures that sum up a run, its settings, and failed expectations.
import { byId, h, patch } from "./dom.js";
import { countOf, countText, durationText, momentText, roughDuration } from "./format.js";
import { WAITING_STATES } from "./states.js";
import { view, watch } from "./view.js";

const MOST_FAILURES = 20;

/** @param {string} label @param {string} figure @param {string} note */
const figureTile = (label, figure, note) =>
  h("div", {}, h("dt", {}, label), h("dd.figure", {}, figure), h("dd", {}, note));

/** @param {Result} result */
function showFigures({ summary: { wait, preemption } }) {
  const { counts, tracks } = view.chronicle;
  const waiting = WAITING_STATES.reduce((sum, state) => sum + counts[state], 0);
  const held = counts.Suspended + counts.Gated + counts.Paused;
  const ended = tracks.length - waiting - counts.Running;
  const { victims, needless, podVictims, lostSeconds } = preemption;
  const byMembers = podVictims ? `; ${countOf(podVictims, "pod")} by members` : "";
  patch(
    byId("figures"),
    figureTile("Running", countText(counts.Running), `of ${countOf(tracks.length, "binding")}`),
    figureTile("Waiting", countText(waiting), `${countText(held)} held`),
    figureTile("Ended", countText(ended), `${countText(counts.Finished)} finished`),
    figureTile(
      "Median wait",
      roughDuration(wait.p50),
      `p95 ${roughDuration(wait.p95)}, max\u00a0${roughDuration(wait.max)}`,
    ),
    figureTile("Victims", countText(victims), `${countText(needless)} needless${byMembers}`),
    figureTile("Lost work", roughDuration(lostSeconds), "of pods' time"),
  );
}

/** @param {Result} result */
function showExpectations({ expectations }) {
  const failed = expectations.filter(({ ok }) => !ok);
  byId("failures").hidden = !failed.length;
  patch(
    byId("failures"),
    h(
      "h2",
      {},
      `✕ ${countText(failed.length)} of ${countOf(expectations.length, "expectation")} failed`,
    ),
    h(
      "ul",
      {},
      ...failed
        .slice(0, MOST_FAILURES)
        .map(({ at, place, message }) =>
          h("li", {}, h("code", {}, place), ` at ${durationText(at)}: ${message}`),
        ),
    ),
    failed.length > MOST_FAILURES &&
      h("p", {}, `And ${countText(failed.length - MOST_FAILURES)} more.`),
  );
}

/** @param {Overview} overview */
function showHeading({ name, result: { clusters, expectations, settings } }) {
  const nodes = clusters.reduce((sum, cluster) => sum + cluster.nodes, 0);
  const met = expectations.length > 0 && expectations.every(({ ok }) => ok);
  const isNamed = name !== "default"; // as the Scenario of an input that has none is called
  document.title = isNamed ? `${name} · berth` : "berth";
  patch(byId("name"), isNamed && name);
  patch(
    byId("fleet"),
    `${countOf(clusters.length, "member")} · ${countOf(nodes, "node")}`,
    met && ` · ✓ ${countOf(expectations.length, "expectation")} met`,
  );
  const named = ["estimator", "preemptionTiming", "bindingPreemption", "failoverAfter", "seed"]
    .filter((key) => settings[key] !== null)
    .map((key) => {
      const value = settings[key];
      return `${key}=${key === "failoverAfter" && typeof value === "number" ? durationText(value) : value}`;
    });
  patch(byId("settings"), `Simulated with ${named.join(", ")}. Times are virtual.`);
}

export function startSummary() {
  watch(["overview", "chronicle"], (overview) => {
    showHeading(overview);
    showFigures(overview.result);
    showExpectations(overview.result);
    byId("loading").hidden = true;
    byId("content").hidden = false;
  });
  watch(["now", "overview"], () => {
    patch(byId("time"), momentText(view.clock?.speed ? Math.floor(view.now) : view.now));
  });
}
