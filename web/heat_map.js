// A cell for each node, by member. Use shows in a cell's lightness, and in a figure where that fits.
import { colour, gutterOf, prepare, write } from "./canvas.js";
import { byId, h, onPress, pageOf, patch } from "./dom.js";
import { countOf, countText, percentText, wholePercent } from "./format.js";
import { MEMBERS_PER_PAGE } from "./load_chart.js";
import { onKeys } from "./time_axis.js";
import { update, view, watch } from "./view.js";

/** @import { Pen } from "./canvas.js" */
/** @typedef {{member: string, node: NodeUsage, x: number, y: number}} Cell */

const CELL_SIZES = [38, 28, 20, 14, 10, 7, 5];
const FIGURED_CELL = 28;
const TALLEST_MAP = 420;
const GROUP_GAP = 12;
const LABEL_HEIGHT = 34;
const SHADES = 5;
const BY_NUMBER = new Intl.Collator("en", { numeric: true });

const heat = {
  /** An index into a Use; -1 until there is something to choose by. */
  measure: -1,
  /** @type {Cell[]} */
  cells: [],
  size: CELL_SIZES[0],
  columns: 1,
  pointed: -1,
};

/** @param {Pen} pen @param {Cell} cell */
function drawCell(pen, { node, x, y }) {
  const level = node.use[view.resource]?.[heat.measure];
  const side = heat.size - (heat.size > 10 ? 2 : 1);
  const shade = Math.min(Math.ceil(((level ?? 0) / 100) * SHADES), SHADES);
  const ink = shade > 3 ? "surface" : "text";
  pen.fillStyle = colour(`heat${shade}`);
  pen.strokeStyle = colour("border");
  pen.beginPath();
  if (level === undefined) pen.strokeRect(x + 0.5, y + 0.5, side - 1, side - 1);
  else pen.roundRect(x, y, side, side, side > 12 ? 3 : 0);
  pen.fill();
  if (node.condition) {
    pen.strokeStyle = colour(ink);
    pen.beginPath();
    pen.moveTo(x + 1, y + side - 1);
    pen.lineTo(x + side - 1, y + 1);
    if (node.condition === "down") {
      pen.moveTo(x + 1, y + 1);
      pen.lineTo(x + side - 1, y + side - 1);
    }
    pen.stroke();
  } else if (level !== undefined && heat.size >= FIGURED_CELL) {
    write(pen, `${wholePercent(level)}`, x + side / 2, y + side / 2 + 1, {
      ink,
      size: 11,
      align: "center",
      room: side,
    });
  }
}

/** @param {MemberUsage} member @param {Result} result */
function nodeCountText({ name, nodes }, { clusters }) {
  const cluster = clusters.find((each) => each.name === name);
  if (!cluster) return "deleted";
  const count =
    cluster.nodes > nodes.length
      ? `first ${countText(nodes.length)} nodes`
      : countOf(nodes.length, "node");
  return cluster.ready ? count : `not ready, ${count}`;
}

/** @param {HTMLCanvasElement} canvas @param {MemberUsage[]} members @param {Result} result */
function drawHeatMap(canvas, members, result) {
  const left = gutterOf(canvas);
  /** @param {number} size */
  const columnsOf = (size) => Math.max(Math.floor((canvas.clientWidth - left) / size), 1);
  /** @param {MemberUsage} member @param {number} size */
  const groupHeight = ({ nodes }, size) =>
    Math.max(Math.ceil(nodes.length / columnsOf(size)) * size, LABEL_HEIGHT) + GROUP_GAP;
  /** @param {number} size */
  const heightOf = (size) => members.reduce((sum, member) => sum + groupHeight(member, size), 0);
  heat.size = CELL_SIZES.find((size) => heightOf(size) <= TALLEST_MAP) ?? Math.min(...CELL_SIZES);
  heat.columns = columnsOf(heat.size);
  heat.cells = [];

  const pen = prepare(canvas, Math.max(heightOf(heat.size) - GROUP_GAP, 0));
  let top = 0;
  for (const member of members) {
    write(pen, member.name, 0, top + 10, { ink: "text", bold: true, size: 13, room: left - 10 });
    write(pen, nodeCountText(member, result), 0, top + 26, { size: 11, room: left - 10 });
    member.nodes.sort((a, b) => BY_NUMBER.compare(a.name, b.name));
    for (const [i, node] of member.nodes.entries()) {
      const [x, y] = [
        left + (i % heat.columns) * heat.size,
        top + Math.floor(i / heat.columns) * heat.size,
      ];
      heat.cells.push({ member: member.name, node, x, y });
    }
    top += groupHeight(member, heat.size);
  }
  for (const cell of heat.cells) drawCell(pen, cell);
}

function heatLegend() {
  const { cells } = heat;
  const shades = Array.from({ length: SHADES + 1 }, (_, shade) => h(`i.heat${shade}`));
  return [
    h("span.ramp", {}, "0", ...shades, "100% requested"),
    cells.some(({ node }) => !node.use[view.resource]) &&
      h("span.ramp", {}, h("i.lacking"), " has none"),
    cells.some(({ node }) => node.condition === "cordoned") && h("span", {}, "╱ cordoned"),
    cells.some(({ node }) => node.condition === "down") && h("span", {}, "╳ down"),
  ];
}

/** @param {number} index of a cell, or -1 */
function pointAtCell(index) {
  const cell = heat.cells[(heat.pointed = index)];
  const frame = byId("pointed-cell");
  frame.hidden = !cell;
  if (!cell) {
    patch(byId("heat-readout"), ...heatLegend());
    return;
  }
  const [left, top, side] = [cell.x - 1, cell.y - 1, heat.size].map((length) => `${length}px`);
  Object.assign(frame.style, { left, top, width: side, height: side });
  const { name, condition, use } = cell.node;
  const [now, mean, peak] = (use[view.resource] ?? []).map(percentText);
  const levels = now
    ? `${view.resource}: ${now} ${view.clock ? "now" : "at the end"}, mean ${mean}, peak ${peak}`
    : `no ${view.resource}`;
  patch(
    byId("heat-readout"),
    h("strong", {}, name),
    h("span", {}, `in ${cell.member}`),
    condition && h("span", {}, condition),
    h("span", {}, levels),
  );
}

/**
 * To the nearest cell of the next line.
 * @param {1 | -1} direction
 */
function stepLine(direction) {
  const { cells } = heat;
  const from = cells[heat.pointed];
  let index = Math.max(heat.pointed, 0);
  while (from && cells[index + direction] && cells[index].y === from.y) index += direction;
  const onLine = cells.filter(({ x, y }) => y === cells[index].y && x <= (from?.x ?? cells[0].x));
  pointAtCell(cells.indexOf(onLine[onLine.length - 1]));
}

export function startHeatMap() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("heat"));
  /** @param {PointerEvent} event */
  const follow = ({ offsetX, offsetY }) =>
    pointAtCell(
      heat.cells.findIndex(
        ({ x, y }) =>
          offsetX >= x && offsetX < x + heat.size && offsetY >= y && offsetY < y + heat.size,
      ),
    );
  canvas.addEventListener("pointermove", follow);
  canvas.addEventListener("pointerdown", follow);
  canvas.addEventListener(
    "pointerleave",
    (event) => event.pointerType === "touch" || pointAtCell(-1),
  );
  canvas.addEventListener("blur", () => pointAtCell(-1));
  onKeys(canvas, {
    ArrowRight: () => pointAtCell(Math.min(heat.pointed + 1, heat.cells.length - 1)),
    ArrowLeft: () => pointAtCell(Math.max(heat.pointed - 1, 0)),
    ArrowDown: () => stepLine(1),
    ArrowUp: () => stepLine(-1),
  });
  onPress(byId("heat-pager"), (button) => update({ memberPage: Number(button.value) }));
  onPress(byId("measures"), (button) => {
    heat.measure = Number(button.value);
    update({ resource: view.resource });
  });

  watch(["overview", "resource", "memberPage", "layout"], ({ usage, result }) => {
    // When a run ends, its nodes are often empty.
    if (heat.measure < 0) heat.measure = view.clock || view.now === 0 ? 0 : 1;
    const buttons = [view.clock ? "Now" : "At the end", "Mean", "Peak"].map((title, measure) =>
      h("button", { value: `${measure}`, "aria-pressed": `${measure === heat.measure}` }, title),
    );
    patch(byId("measures"), ...buttons);
    drawHeatMap(
      canvas,
      pageOf(byId("heat-pager"), usage.members, view.memberPage, MEMBERS_PER_PAGE),
      result,
    );
    pointAtCell(heat.pointed);
  });
}
