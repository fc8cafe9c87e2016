// The account of one binding: what it asks for, what each member offers, and what has happened.
import { h } from "./dom.js";
import {
  amountText,
  countOf,
  countText,
  durationText,
  listText,
  momentText,
  placementText,
} from "./format.js";
import { STATES, stateLabel } from "./states.js";
import { linkTo, view } from "./view.js";

/** @import { Preemption, Track } from "./chronicle.js" */
/** @import { Child } from "./dom.js" */

const MOST_NAMES = 12;
const MOST_MEMBERS = 30;
const MOST_REASONS = 4;
const MOST_ENTRIES = 200;
const UNLIMITED = 2 ** 31 - 1;

/** @param {Track} track */
const trackLink = (track) => h("a", { href: linkTo(track) }, track.key);

/** @param {string[]} names @returns {Child[]} */
function victimLinks(names) {
  const links = names.slice(0, MOST_NAMES).map((name) => {
    const track = view.chronicle.byKey.get(name);
    return h("div", {}, track ? trackLink(track) : name);
  });
  return [
    ...links,
    names.length > MOST_NAMES && `and ${countText(names.length - MOST_NAMES)} more`,
  ];
}

/** @param {Record<string, string>} pairs @param {string} verb */
const pairsText = (pairs, verb) =>
  Object.entries(pairs)
    .map((pair) => pair.join(` ${verb} `))
    .join(", ");

/** @param {Progress} progress */
function workText({ done, total }) {
  return `${momentText(done)}${total === null ? "" : ` of ${durationText(total)}`} done`;
}

/** @param {Progress} progress */
function checkpointText({ checkpoint, checkpointEvery }) {
  if (checkpointEvery === null) return null;
  const last = checkpoint ? `${durationText(checkpoint)} of work` : "Nothing yet";
  return `${last}, with a checkpoint every ${durationText(checkpointEvery)}`;
}

/** @param {Account} account */
export function factsOf({ standing, explanation }) {
  const { progress } = standing;
  const holding = standing.victims.length > 0 && explanation?.holdingChecks.join(", ");
  /** @type {[string, ...Child[]][]} */
  const facts = [
    ["Asks for", `${countOf(standing.replicas, "replica")} at priority ${standing.priority}`],
    ["Policy", standing.policy],
    ["Members", placementText(standing.clusters, MOST_NAMES)],
    ["Quota", explanation?.quota],
    ["Work", progress && workText(progress)],
    ["Saved", progress && checkpointText(progress)],
    ["Gates", standing.gates.join(", ")],
    ["Checks", pairsText(standing.checks, "is")],
    ["Reserved", listText(explanation?.plannedNodes ?? [], MOST_NAMES)],
    ["Victims", ...victimLinks(standing.victims), holding && `kept running by ${holding}`],
  ];
  const known = facts.filter(([, ...value]) => value.some(Boolean));
  return h(
    "dl.facts",
    {},
    ...known.flatMap(([label, ...value]) => [h("dt", {}, label), h("dd", {}, ...value)]),
  );
}

/** @param {PodSet} set */
function flavorLines({ flavors, flavorsByGroup }) {
  if (flavorsByGroup)
    return flavorsByGroup.map(
      (some) => `Flavors in ${countOf(some.groups, "group")}: ${pairsText(some.flavors, "from")}`,
    );
  const sources = pairsText(flavors, "from");
  return sources ? [`Flavors: ${sources}`] : [];
}

/** @param {PodSet} set */
function podSetRows(set) {
  const { name, count, requests } = set;
  const amounts = Object.entries(requests).map(
    ([resource, amount]) => `${amountText(resource, amount)}\u00a0${resource}`,
  );
  return h(
    "tbody",
    {},
    h("tr", {}, h("th", { scope: "row" }, name), h("td.number", {}, countText(count))),
    h(
      "tr",
      {},
      h(
        "td.reasons",
        { colspan: "2" },
        h("div", {}, amounts.length ? `Each requests ${amounts.join(", ")}` : "No requests"),
        ...flavorLines(set).map((line) => h("div", {}, line)),
      ),
    ),
  );
}

/** @param {Standing} standing */
export function podSetsOf({ podSets }) {
  return h(
    "section",
    {},
    h(
      "table.members.sets",
      {},
      h("thead", {}, h("tr", {}, h("th", {}, "Pod set"), h("th.number", {}, "Pods"))),
      ...podSets.map(podSetRows),
    ),
  );
}

/** @param {Misfit} misfit */
function misfitText({ podSet, needed, room, fitsAlone }) {
  const share = `${countText(room)} of ${countOf(needed, "pod")} of set ${podSet}`;
  if (!fitsAlone) return `Room for ${share}.`;
  return `Room for each pod set alone, but ${podSet ? `together for ${share}` : "not for all"}.`;
}

/** @param {MemberVerdict} member */
function obstacleText({ reasons, misfit, nodes, endedBy }) {
  if (reasons) return listText(reasons, MOST_REASONS);
  const refusals = Object.entries(misfit ? endedBy : nodes)
    .sort((a, b) => b[1] - a[1])
    .map(([reason, count]) => `${countText(count)} ${reason}`);
  return [
    misfit && misfitText(misfit),
    refusals.length > 0 && `Refused by nodes: ${listText(refusals, MOST_REASONS)}`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {MemberVerdict} member */
function memberRows(member) {
  const why = obstacleText(member);
  const room = member.available === UNLIMITED ? "any" : countText(member.available);
  return h(
    "tbody",
    {},
    h(
      "tr",
      {},
      h("th", { scope: "row" }, member.name),
      h("td.number", {}, member.feasible ? countText(member.assigned) : "–"),
      h("td.number", {}, member.feasible ? room : "–"),
    ),
    why && h("tr", {}, h("td.reasons", { colspan: "3" }, why)),
  );
}

/** @param {Explanation} explanation */
export function membersOf({ clusters, estimator }) {
  const best = [...clusters].sort((a, b) => b.assigned - a.assigned || b.available - a.available);
  return h(
    "section",
    {},
    h("h3", {}, `Members ${view.clock ? "now" : "at the end"}, by the ${estimator} estimator`),
    h(
      "table.members",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("th", {}, "Member"),
          h("th.number", {}, "Assigned"),
          h("th.number", {}, "Room for"),
        ),
      ),
      ...best.slice(0, MOST_MEMBERS).map(memberRows),
    ),
    best.length > MOST_MEMBERS &&
      h("p.note", {}, `And ${countText(best.length - MOST_MEMBERS)} more.`),
  );
}

/** @param {Track} track @param {Preemption} preemption @returns {Child[]} */
function preemptionEntry(track, { victim, by, pods }) {
  const what = pods ? countOf(pods, "pod") : "";
  if (victim !== track)
    return [h("strong", {}, "Preempted "), what && `${what} of `, trackLink(victim)];
  return [
    h("strong", {}, what ? `${what} preempted` : "Was preempted"),
    by && " by ",
    by && trackLink(by),
  ];
}

/** @param {Change} change @returns {Child[]} */
function changeEntry({ state, clusters, message }) {
  const place = !STATES[state].mark && placementText(clusters, MOST_NAMES);
  return [stateLabel(state), place && ` in ${place}`, message && h("p.note", {}, message)];
}

/**
 * At one instant, checks and preemptions come before the change that they cause.
 * @param {Track} track
 */
export function historyOf(track) {
  /** @type {{at: number, tell: () => Child[]}[]} */
  const entries = [
    ...(track.checks ?? []).map(({ at, news: { check, state, message } }) => ({
      at,
      tell: () => [`Check ${check} is ${state}`, message && h("p.note", {}, message)],
    })),
    ...(track.preemptions ?? []).map((each) => ({
      at: each.at,
      tell: () => preemptionEntry(track, each),
    })),
    ...track.changes.map((change, i) => ({ at: track.times[i], tell: () => changeEntry(change) })),
  ].sort((a, b) => a.at - b.at);
  const items = entries
    .slice(-MOST_ENTRIES)
    .map(({ at, tell }, i, shown) =>
      h(
        "li",
        {},
        h("span.when", { title: durationText(at) }, at !== shown[i - 1]?.at && momentText(at)),
        h("div", {}, ...tell()),
      ),
    );
  return h(
    "section",
    {},
    h("h3", {}, "History"),
    entries.length > MOST_ENTRIES &&
      h("p.note", {}, `The last ${MOST_ENTRIES} of ${countText(entries.length)} entries.`),
    h("ol.history", {}, ...items),
  );
}
