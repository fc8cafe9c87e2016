// All that the page shows, and what the reader has chosen. Parts read it, and change it by update().
import { Chronicle } from "./chronicle.js";

/** @import { Track } from "./chronicle.js" */

/**
 * Where accounts of bindings come from. Only a server takes orders.
 * @typedef {object} Source
 * @property {(track: Track) => Promise<Account | null>} account null for one that is gone
 * @property {(method: string, path: string, body?: object) => Promise<void>} [order]
 */

export const view = {
  chronicle: new Chronicle(),
  /** @type {Overview | null} */
  overview: null,
  /** @type {Clock | null} a server's */
  clock: null,
  /** @type {"connecting" | "live" | "lost" | "locked"} */
  connection: "connecting",
  now: 0,

  search: "",
  /** @type {State | null} */
  state: null,
  /** @type {Track[]} those that pass the two above */
  matches: [],
  /** The key of the binding that is open. */
  opened: "",
  resource: "",
  memberPage: 0,
  /** @type {[number, number] | null} the stretch of time that is zoomed to */
  zoom: null,
  /** @type {number | null} the time that is pointed at */
  cursor: null,
};

/** @typedef {keyof typeof view | "layout"} Topic */

/** @type {{topics: Topic[], draw: (overview: Overview) => void}[]} */
const parts = [];
/** @type {Set<Topic>} */
const changedTopics = new Set();

/**
 * Calls `draw` in the next frame after any of the topics changes, in the order of these calls.
 * @param {Topic[]} topics
 * @param {(overview: Overview) => void} draw
 */
export function watch(topics, draw) {
  parts.push({ topics, draw });
}

/** A part may change what later ones show, as the filter does. */
function drawChanged() {
  try {
    for (const { topics, draw } of parts)
      if (view.overview && topics.some((topic) => changedTopics.has(topic))) draw(view.overview);
  } finally {
    changedTopics.clear();
  }
}

/** @param {Topic[]} topics */
export function invalidate(...topics) {
  if (!changedTopics.size) requestAnimationFrame(drawChanged);
  for (const topic of topics) changedTopics.add(topic);
}

/** @param {Partial<typeof view>} changes */
export function update(changes) {
  Object.assign(view, changes);
  invalidate(.../** @type {Topic[]} */ (Object.keys(changes)));
}

/** @param {Track} track */
export const linkTo = (track) => `#binding=${encodeURI(track.key)}`;
