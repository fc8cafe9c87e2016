// The depth of the queue and the use of each member, over time.
import { colour, paintOf, prepare, snap, write } from "./canvas.js";
import { stepAt } from "./chronicle.js";
import { byId, h, onPress, pageOf, patch, unavailable } from "./dom.js";
import { countText, durationText, percentText } from "./format.js";
import { WAITING_STATES, swatch } from "./states.js";
import {
  AXIS_HEIGHT,
  TimeScale,
  drawAxis,
  drawPresent,
  pointedTime,
  showCursor,
  steerAxis,
  zoomBy,
} from "./time_axis.js";
import { update, view, watch } from "./view.js";

/** @import { Pen } from "./canvas.js" */

const QUEUE_HEIGHT = 68;
const LANE_HEIGHT = 36;
const LANE_GAP = 10;
export const MEMBERS_PER_PAGE = 6;

/** @param {number} step */
const depthAt = (step) =>
  view.chronicle.queue.depths.reduce((sum, depths) => sum + (depths[step] ?? 0), 0);

/**
 * For each pixel, the step at which the queue was deepest there: no peak is lost.
 * @param {TimeScale} scale
 */
function deepestSteps(scale) {
  const { times } = view.chronicle.queue;
  const steps = [];
  for (let x = scale.left; x < scale.right; x++) {
    let deepest = stepAt(times, scale.time(x));
    let depth = depthAt(deepest);
    for (let step = deepest + 1, end = scale.time(x + 1); times[step] < end; step++)
      if (depthAt(step) > depth) [deepest, depth] = [step, depthAt(step)];
    steps.push(deepest);
  }
  return steps;
}

/**
 * @param {Pen} pen
 * @param {TimeScale} scale
 * @param {string} name
 * @param {string} note
 * @param {number} bottom
 */
function drawLaneFrame(pen, scale, name, note, bottom) {
  write(pen, name, 0, bottom - 24, { ink: "text", bold: true, size: 13, room: scale.left - 10 });
  write(pen, note, 0, bottom - 8, { size: 11, room: scale.left - 10 });
  pen.fillStyle = colour("border");
  pen.fillRect(scale.left, bottom, scale.right - scale.left, 1);
}

/** @param {Pen} pen @param {TimeScale} scale */
function drawQueue(pen, scale) {
  const steps = deepestSteps(scale);
  const peak = Math.max(...steps.map(depthAt));
  const unit = (QUEUE_HEIGHT - 2) / Math.max(peak, 2);
  const stacked = steps.map(() => 0);
  WAITING_STATES.forEach((state, layer) => {
    pen.beginPath();
    steps.forEach((step, column) => {
      const depth = view.chronicle.queue.depths[layer][step] ?? 0;
      const bottom = snap(QUEUE_HEIGHT - stacked[column] * unit);
      const top = snap(QUEUE_HEIGHT - (stacked[column] += depth) * unit);
      if (depth) pen.rect(scale.left + column, top, 1, bottom - top);
    });
    pen.fillStyle = paintOf(state);
    pen.fill();
  });
  drawLaneFrame(pen, scale, "Queue", `peak ${countText(peak)}`, QUEUE_HEIGHT);
}

/**
 * @param {Pen} pen
 * @param {TimeScale} scale
 * @param {MemberUsage} member
 * @param {number} bottom
 */
function drawMember(pen, scale, member, bottom) {
  const curve = member.curves[view.resource] ?? [];
  const use = member.use[view.resource];
  const peak = scale.left > 100 ? `, peak ${percentText(use?.[2])}` : "";
  drawLaneFrame(
    pen,
    scale,
    member.name,
    use ? `mean ${percentText(use[1])}${peak}` : "has none",
    bottom,
  );
  if (!curve.length) return;
  const left = scale.x(curve[0]);
  pen.fillStyle = colour("track");
  pen.fillRect(left, bottom - LANE_HEIGHT, scale.right - left, LANE_HEIGHT);
  pen.beginPath();
  for (let i = 2 * Math.max(stepAt(curve, scale.from, 2), 0); curve[i] <= scale.to; i += 2) {
    const y = bottom - (Math.min(curve[i + 1], 100) / 100) * LANE_HEIGHT;
    pen.lineTo(scale.x(curve[i]), y);
    pen.lineTo(scale.x(curve[i + 2] ?? Infinity), y);
  }
  pen.strokeStyle = pen.fillStyle = colour("use");
  pen.lineWidth = 1.25;
  pen.stroke();
  pen.lineTo(scale.right, bottom);
  pen.lineTo(left, bottom);
  pen.globalAlpha = 0.22;
  pen.fill();
  pen.globalAlpha = 1;
}

/** @param {HTMLCanvasElement} canvas @param {MemberUsage[]} members */
function drawLoad(canvas, members) {
  const bottom = QUEUE_HEIGHT + members.length * (LANE_HEIGHT + LANE_GAP);
  const pen = prepare(canvas, bottom + AXIS_HEIGHT);
  const scale = new TimeScale(canvas);
  drawAxis(pen, scale, bottom);
  drawQueue(pen, scale);
  members.forEach((member, i) =>
    drawMember(pen, scale, member, QUEUE_HEIGHT + (i + 1) * (LANE_HEIGHT + LANE_GAP)),
  );
  drawPresent(pen, scale, bottom);
}

/** @param {MemberUsage[]} members */
function showLoadReadout(members) {
  const time = pointedTime();
  const { times, depths } = view.chronicle.queue;
  const waiting = WAITING_STATES.flatMap((state, layer) => {
    const depth = depths[layer][stepAt(times, time)];
    return depth ? [h("span.state", {}, swatch(state), `${countText(depth)} ${state}`)] : [];
  });
  const levels = members.flatMap(({ name, curves }) => {
    const curve = curves[view.resource] ?? [];
    const level = curve[2 * stepAt(curve, time, 2) + 1];
    return level === undefined ? [] : [h("span", {}, `${name} ${percentText(level)}`)];
  });
  patch(
    byId("load-readout"),
    h("strong", {}, `At ${durationText(time, view.zoom ? 4 : 2)}`),
    ...(waiting.length ? waiting : [h("span", {}, "nothing waits")]),
    ...levels,
  );
}

/**
 * Offers the fleet's resources, and begins with the one that was scarcest.
 * @param {MemberUsage[]} members
 */
function offerResources(members) {
  /** @type {Map<string, number>} */
  const means = new Map();
  for (const { use } of members)
    for (const [resource, levels] of Object.entries(use))
      means.set(resource, (means.get(resource) ?? 0) + (levels?.[1] ?? 0));
  if (!means.has(view.resource))
    update({ resource: [...means].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "" });
  for (const select of document.querySelectorAll("select")) {
    patch(select, ...[...means.keys()].sort().map((resource) => h("option", {}, resource)));
    select.value = view.resource;
    /** @type {HTMLElement} */ (select.parentElement).hidden = !means.size;
  }
}

export function startLoadChart() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("load"));
  /** @type {MemberUsage[]} */
  let members = [];
  steerAxis(canvas);
  onPress(byId("zoom"), (button) => zoomBy(Number(button.value)));
  onPress(byId("load-pager"), (button) => update({ memberPage: Number(button.value) }));
  for (const select of document.querySelectorAll("select"))
    select.addEventListener("change", () => update({ resource: select.value }));

  /** @type {import("./view.js").Topic[]} */
  const topics = ["overview", "chronicle", "now", "resource", "memberPage", "zoom", "layout"];
  watch(["overview", "resource"], ({ usage }) => offerResources(usage.members));
  watch(topics, ({ usage }) => {
    const { since } = view.chronicle;
    members = pageOf(byId("load-pager"), usage.members, view.memberPage, MEMBERS_PER_PAGE);
    drawLoad(canvas, members);
    patch(
      byId("load-note"),
      since > 0 && `Events before ${durationText(since)} are no longer kept. `,
      usage.since > since && `The server has measured use since ${durationText(usage.since)}.`,
    );
    patch(
      byId("zoom"),
      h("button", { value: "0.5", "aria-label": "Zoom in" }, "+"),
      h("button", { value: "2", "aria-label": "Zoom out", ...unavailable(!view.zoom) }, "−"),
      h("button", { value: "Infinity", ...unavailable(!view.zoom) }, "Reset"),
    );
  });
  watch([...topics, "cursor"], () => {
    showCursor(canvas);
    showLoadReadout(members);
  });
}
