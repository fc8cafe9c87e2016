// Every binding that matches as a row of its states, with an arrow from each victim to its preemptor.
// However many there are, they fit the canvas: rows that share a pixel are drawn by one of them.
import { colour, paintOf, prepare, snap, write } from "./canvas.js";
import { byId, h, patch } from "./dom.js";
import { causeText, countOf, countText, durationText, placementText } from "./format.js";
import { STATES, stateLabel } from "./states.js";
import {
  AXIS_HEIGHT,
  TimeScale,
  drawAxis,
  drawPresent,
  onKeys,
  pointedTime,
  showCursor,
  steerAxis,
} from "./time_axis.js";
import { linkTo, view, watch } from "./view.js";

/** @import { Pen } from "./canvas.js" */
/** @import { Preemption, Track } from "./chronicle.js" */

const TALLEST_ROW = 24;
const LETTER_WIDTH = 6.5;
const LABELLED_ROW = 12;
const TALLEST_PLOT = 400;
/** More would hide the rows. */
const MOST_ARROWS = 100;

const plot = {
  /** @type {Track[]} */
  rows: [],
  rowHeight: TALLEST_ROW,
  /** The row that is pointed at, or -1. */
  pointed: -1,
  /** What the readout says while no row is. */
  caption: "",
};

/** @param {number} row */
const rowMiddle = (row) => (row + 0.5) * plot.rowHeight;

/**
 * The namespace is the first part to give way.
 * @param {Track} track
 * @param {number} room
 */
const shortName = ({ key }, room) =>
  key.replace(key.length * LETTER_WIDTH > room ? /^.*\// : /^default\//, "");

/**
 * @param {Pen} pen
 * @param {TimeScale} scale
 * @param {Track} track
 * @param {number} top
 * @param {number} height
 */
function drawTrack(pen, scale, { times, changes }, top, height) {
  changes.forEach(({ state }, i) => {
    const [from, to] = [times[i], times[i + 1] ?? Infinity];
    const { mark } = STATES[state];
    if (to < scale.from || from > scale.to || from === to) return;
    if (!mark) {
      pen.fillStyle = paintOf(state);
      pen.fillRect(scale.x(from), top, Math.max(scale.x(to) - scale.x(from), 1), height);
    } else if (scale.shows(from) && (height >= 6 || (height >= 1.5 && state !== "Finished"))) {
      write(pen, mark, scale.x(from) + 3, top + height / 2, {
        ink: state,
        bold: true,
        size: height < 10 ? 9 : 12,
      });
    }
  });
}

/**
 * @param {Pen} pen
 * @param {TimeScale} scale
 * @param {number} opened its row, or -1
 */
function drawRows(pen, scale, opened) {
  const { rows, rowHeight } = plot;
  const pitch = Math.max(rowHeight, 1 / devicePixelRatio);
  const gap = rowHeight < 4 ? 0 : Math.floor(rowHeight / 4);
  const drawn = Math.round((rows.length * rowHeight) / pitch);
  if (opened >= 0) {
    pen.fillStyle = colour("chosen");
    pen.fillRect(
      0,
      rowMiddle(opened) - Math.max(rowHeight, 16) / 2,
      scale.right,
      Math.max(rowHeight, 16),
    );
  }
  for (let i = 0; i < drawn; i++) {
    const top = snap(i * pitch + gap / 2);
    drawTrack(
      pen,
      scale,
      rows[Math.floor((i * rows.length) / drawn)],
      top,
      snap((i + 1) * pitch - gap / 2) - top,
    );
  }
}

/**
 * Where rows are too thin for names, a few have theirs.
 * @param {Pen} pen
 * @param {TimeScale} scale
 * @param {number} opened
 */
function drawNames(pen, scale, opened) {
  const { rows, rowHeight } = plot;
  const every = rowHeight >= LABELLED_ROW ? 1 : Math.ceil(40 / rowHeight);
  const style = { size: rowHeight < 16 ? 11 : 12, room: scale.left - 14 };
  for (let row = every >> 1; row < rows.length; row += every) {
    if (opened >= 0 && Math.abs(row - opened) * rowHeight < LABELLED_ROW) continue;
    if (every > 1 && rowMiddle(rows.length - row) < 8) continue;
    write(pen, shortName(rows[row], style.room), 0, rowMiddle(row), {
      ...style,
      ink: every > 1 ? "muted" : "text",
    });
    if (every > 1) pen.fillRect(scale.left - 8, snap(rowMiddle(row)), 5, 1);
  }
  if (opened >= 0)
    write(pen, shortName(rows[opened], style.room), 0, Math.max(rowMiddle(opened), 6), {
      ...style,
      ink: "text",
      bold: true,
    });
}

/**
 * A dot on the victim, and a head on the preemptor.
 * @param {Pen} pen
 * @param {number} x
 * @param {number} from
 * @param {number | null} to
 */
function drawArrow(pen, x, from, to) {
  const size = plot.rowHeight < 6 && pen.lineWidth < 2 ? 2 : 3;
  pen.beginPath();
  pen.arc(x, from, size, 0, 2 * Math.PI);
  if (to !== null) {
    const back = to + Math.sign(from - to) * size * 2.5;
    pen.moveTo(x, to);
    pen.lineTo(x - size - 0.5, back);
    pen.lineTo(x + size + 0.5, back);
  }
  pen.fill();
  if (to === null) return;
  pen.beginPath();
  pen.moveTo(x, from);
  pen.lineTo(x, to + Math.sign(from - to) * size);
  pen.stroke();
}

/**
 * Returns what to say of them.
 * @param {Pen} pen
 * @param {TimeScale} scale
 * @param {Track | undefined} opened
 */
function drawPreemptions(pen, scale, opened) {
  /** @type {Map<Track | null, number>} */
  const rowOf = new Map();
  plot.rows.forEach((track, row) => track.preemptions && rowOf.set(track, row));
  /** @param {Preemption} preemption */
  const isVisible = ({ at, victim }) => scale.shows(at) && rowOf.has(victim);
  /** @param {Preemption} preemption */
  const draw = ({ at, victim, by }) => {
    const to = rowOf.get(by);
    drawArrow(
      pen,
      scale.x(at) + 0.5,
      rowMiddle(rowOf.get(victim) ?? 0),
      to === undefined ? null : rowMiddle(to),
    );
  };
  const visible = view.chronicle.preemptions.filter(isVisible);
  const stressed = opened?.preemptions?.filter(isVisible).slice(0, MOST_ARROWS) ?? [];
  const every = Math.ceil(visible.length / MOST_ARROWS);
  pen.fillStyle = pen.strokeStyle = colour("arrow");
  pen.globalAlpha = stressed.length ? 0.35 : 1;
  pen.lineWidth = plot.rowHeight < 6 ? 0.6 : 1;
  for (let i = 0; i < visible.length; i += every) draw(visible[i]);
  pen.globalAlpha = 1;
  pen.lineWidth = 2;
  stressed.forEach(draw);
  if (!visible.length) return "";
  const sampled = every > 1 ? `, of which 1 in ${countText(every)} is drawn` : "";
  return ` ${countOf(visible.length, "preemption")}${sampled}: victim\u00a0●→\u00a0preemptor.`;
}

/** @param {HTMLCanvasElement} canvas */
function drawTimeline(canvas) {
  const scale = new TimeScale(canvas);
  const pointed = plot.rows[plot.pointed];
  /** @param {Track} track */
  const livedThen = (track) =>
    track.times[0] <= scale.to && (track.changedAt >= scale.from || !STATES[track.last.state].mark);
  plot.rows = view.zoom ? view.matches.filter(livedThen) : view.matches;
  plot.rowHeight = Math.min(TALLEST_ROW, TALLEST_PLOT / plot.rows.length);
  plot.pointed = plot.rows.indexOf(pointed);
  const height = Math.max(Math.round(plot.rows.length * plot.rowHeight), TALLEST_ROW);
  const pen = prepare(canvas, height + AXIS_HEIGHT);
  const opened = view.chronicle.byKey.get(view.opened);
  const openedRow = opened ? plot.rows.indexOf(opened) : -1;
  drawAxis(pen, scale, height);
  drawRows(pen, scale, openedRow);
  drawNames(pen, scale, openedRow);
  drawPresent(pen, scale, height);
  const thinned = plot.rowHeight * devicePixelRatio < 1 ? ", sampled to fit" : "";
  plot.caption = `${countOf(plot.rows.length, "binding")} in order of arrival${thinned}.${drawPreemptions(pen, scale, opened)}`;
}

function showPointedRow() {
  const track = plot.rows[plot.pointed];
  const band = byId("pointed-row");
  band.hidden = !track;
  if (!track) {
    patch(byId("timeline-readout"), h("span", {}, plot.caption));
    return;
  }
  band.style.top = `${plot.pointed * plot.rowHeight}px`;
  band.style.height = `${plot.rowHeight}px`;
  const change = track.changeAt(pointedTime());
  patch(
    byId("timeline-readout"),
    h("strong", {}, track.key),
    h("span", {}, `at ${durationText(pointedTime(), view.zoom ? 4 : 2)}`),
    change ? stateLabel(change.state) : h("span", {}, "has not arrived"),
    change && h("span.clipped", {}, causeText(change.message) || placementText(change.clusters, 3)),
  );
}

/** @param {number} row */
function pointAtRow(row) {
  plot.pointed = row;
  showPointedRow();
}

function openPointedRow() {
  if (plot.rows[plot.pointed]) location.hash = linkTo(plot.rows[plot.pointed]);
}

export function startTimeline() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("timeline"));
  /** @param {PointerEvent} event */
  const follow = (event) => pointAtRow(Math.floor(event.offsetY / plot.rowHeight));
  /** @param {number} rows */
  const step = (rows) =>
    pointAtRow(Math.min(Math.max(plot.pointed + rows, 0), plot.rows.length - 1));
  steerAxis(canvas, (event) => {
    follow(event);
    openPointedRow();
  });
  canvas.addEventListener("pointermove", follow);
  canvas.addEventListener("pointerleave", () => pointAtRow(-1));
  onKeys(canvas, {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    PageDown: () => step(Math.ceil(plot.rows.length / 10)),
    PageUp: () => step(-Math.ceil(plot.rows.length / 10)),
    Enter: openPointedRow,
  });

  /** @type {import("./view.js").Topic[]} */
  const topics = ["matches", "now", "zoom", "opened", "layout"];
  watch(topics, () => drawTimeline(canvas));
  watch([...topics, "cursor"], () => {
    showCursor(canvas);
    showPointedRow();
  });
}
