// The axis that the charts over time share, with its cursor and its zoom.
import { colour, gutterOf, snap, write } from "./canvas.js";
import { durationText } from "./format.js";
import { update, view } from "./view.js";

/** @import { Pen } from "./canvas.js" */

export const AXIS_HEIGHT = 22;
const [MINUTE, HOUR, DAY] = [60, 3600, 86400];
const TICKS = [
  ...[0.001, 0.01, 0.1, 0.5, 1, 2, 5, 10, 15, 30],
  ...[1, 2, 5, 10, 15, 30].map((n) => n * MINUTE),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
  ...[1, 2, 5, 10, 30, 100, 500, 5000, 50000].map((n) => n * DAY),
];
const TICK_ROOM = 56;
const SHORTEST_ZOOM = 0.01;
const SHORTEST_DRAG = 6;

/** It goes a little past the present, so that what has just happened has a width. */
function wholeStretch() {
  const from = view.chronicle.since;
  return [from, view.now > from ? view.now + (view.now - from) * 0.03 : from + MINUTE];
}

export class TimeScale {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const [from, to] = view.zoom ?? wholeStretch();
    this.from = from;
    this.to = to;
    this.left = gutterOf(canvas);
    this.right = canvas.clientWidth - 1;
    this.perSecond = (this.right - this.left) / (this.to - this.from);
  }

  /**
   * Times out of sight are at the edges.
   * @param {number} time
   */
  x(time) {
    return snap(
      this.left + (Math.min(Math.max(time, this.from), this.to) - this.from) * this.perSecond,
    );
  }

  /** @param {number} x */
  time(x) {
    return this.from + (Math.min(Math.max(x, this.left), this.right) - this.left) / this.perSecond;
  }

  /** @param {number} time */
  shows(time) {
    return time >= this.from && time <= this.to;
  }
}

/**
 * @param {Pen} pen
 * @param {TimeScale} scale
 * @param {number} bottom of the plot
 */
export function drawAxis(pen, scale, bottom) {
  const room = scale.to - scale.from < scale.to / 20 ? 1.8 * TICK_ROOM : TICK_ROOM;
  const step = TICKS.find((tick) => tick * scale.perSecond >= room) ?? scale.to;
  for (
    let tick = Math.ceil(scale.from / step);
    tick * step <= Math.min(scale.to, view.now);
    tick++
  ) {
    const x = scale.x(tick * step);
    pen.fillStyle = colour("grid");
    pen.fillRect(x, 0, 1, bottom + 4);
    const label = durationText(tick * step);
    const align = x + label.length * 4 > scale.right ? "right" : "center";
    write(pen, label, x, bottom + 14, { size: 11, align });
  }
}

/**
 * Fades what has not happened yet.
 * @param {Pen} pen
 * @param {TimeScale} scale
 * @param {number} bottom
 */
export function drawPresent(pen, scale, bottom) {
  if (!scale.shows(view.now) || view.now === view.chronicle.since) return;
  const x = scale.x(view.now);
  pen.fillStyle = colour("surface");
  pen.globalAlpha = 0.45;
  pen.fillRect(x, 0, scale.right - x + 1, bottom);
  pen.globalAlpha = 1;
  pen.fillStyle = colour("muted");
  for (let y = 0; y < bottom; y += 6) pen.fillRect(x, y, 1, 3);
}

/**
 * Places the hairline that follows a canvas.
 * @param {HTMLCanvasElement} canvas
 * @param {number | null} [otherEnd] of a drag
 */
export function showCursor(canvas, otherEnd = view.cursor) {
  const line = /** @type {HTMLElement} */ (canvas.nextElementSibling);
  const scale = new TimeScale(canvas);
  line.hidden = view.cursor === null || !scale.shows(view.cursor);
  const [a, b] = [scale.x(view.cursor ?? 0), scale.x(otherEnd ?? 0)];
  line.style.left = `${Math.min(a, b)}px`;
  line.style.width = `${Math.abs(a - b)}px`;
}

/** The time that readouts tell of. */
export const pointedTime = () => Math.min(view.cursor ?? view.now, view.now);

/** @param {number} from @param {number} length */
function zoomTo(from, length) {
  const [first, last] = wholeStretch();
  const kept = Math.max(length, SHORTEST_ZOOM);
  const begins = Math.min(Math.max(from, first), last - kept);
  update({ zoom: kept >= last - first ? null : [begins, begins + kept] });
}

/**
 * Around the cursor.
 * @param {number} factor of the length of time that is shown; Infinity shows all
 */
export function zoomBy(factor) {
  const [from, to] = view.zoom ?? wholeStretch();
  const centre = view.cursor ?? (from + to) / 2;
  zoomTo(centre - (centre - from) * factor, (to - from) * factor);
}

/**
 * By a share of the width; the chart follows the cursor.
 * @param {number} share
 */
function moveCursor(share) {
  const [from, to] = view.zoom ?? wholeStretch();
  const moved = (view.cursor ?? (share > 0 ? from : Math.min(to, view.now))) + share * (to - from);
  const cursor = Math.min(Math.max(moved, view.chronicle.since), view.now);
  update({ cursor });
  if (cursor < from || cursor > to) zoomTo(cursor - (to - from) / 2, to - from);
}

/** @type {Record<string, (() => void) | undefined>} */
const AXIS_KEYS = {
  ArrowLeft: () => moveCursor(-0.02),
  ArrowRight: () => moveCursor(0.02),
  "+": () => zoomBy(0.5),
  "=": () => zoomBy(0.5),
  "-": () => zoomBy(2),
  0: () => zoomBy(Infinity),
};

/** @param {HTMLElement} element @param {Record<string, (() => void) | undefined>} keys */
export function onKeys(element, keys) {
  element.addEventListener("keydown", (event) => {
    const act = event.ctrlKey || event.metaKey || event.altKey ? undefined : keys[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  });
}

/**
 * Pointing moves the cursor, and dragging zooms.
 * @param {HTMLCanvasElement} canvas
 * @param {(event: PointerEvent) => void} [onClick] for a press that was no drag
 */
export function steerAxis(canvas, onClick) {
  /** @type {number | null} */
  let pressedAt = null;
  /** @param {number} x */
  const timeAt = (x) => new TimeScale(canvas).time(x);
  onKeys(canvas, AXIS_KEYS);
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    pressedAt = event.offsetX;
    canvas.setPointerCapture(event.pointerId);
    update({ cursor: timeAt(event.offsetX) });
  });
  canvas.addEventListener("pointermove", (event) => {
    if (pressedAt === null)
      update({ cursor: event.offsetX < gutterOf(canvas) ? null : timeAt(event.offsetX) });
    else showCursor(canvas, timeAt(event.offsetX));
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressedAt === null) return;
    const [a, b] = [timeAt(pressedAt), timeAt(event.offsetX)];
    if (Math.abs(event.offsetX - pressedAt) < SHORTEST_DRAG || a === b) onClick?.(event);
    else zoomTo(Math.min(a, b), Math.abs(a - b));
    pressedAt = null;
    update({ cursor: b });
  });
  for (const type of ["pointerleave", "pointercancel", "blur"])
    canvas.addEventListener(type, (event) => {
      if (type === "pointerleave" && /** @type {PointerEvent} */ (event).pointerType === "touch")
        return;
      pressedAt = null;
      update({ cursor: null });
    });
}
