// What each state means, and the texture that tells it from the others without colour.
import { h } from "./dom.js";

/** @typedef {"solid"|"rising"|"falling"|"dots"|"posts"|"rails"|"mesh"|"checks"} Texture */

/**
 * A state that has ended has a `mark`, and no bar. The colours are in style.css.
 * @type {Record<State, {meaning: string, texture?: Texture, mark?: string}>}
 */
export const STATES = {
  Pending: { texture: "rising", meaning: "No room or no quota, or waiting to retry." },
  Admitting: {
    texture: "posts",
    meaning: "Room is reserved. It waits for checks, or for victims to exit.",
  },
  Scheduled: {
    texture: "falling",
    meaning: "Handed to the members, but some pod has no node yet, or is lost.",
  },
  Suspended: { texture: "dots", meaning: "Held until it is released." },
  Gated: { texture: "mesh", meaning: "Held until its scheduling gates are removed." },
  Paused: { texture: "rails", meaning: "Its policy suspends dispatching." },
  Unmatched: { texture: "checks", meaning: "No policy selects the workload." },
  Running: { texture: "solid", meaning: "Every replica runs." },
  Finished: { mark: "✓", meaning: "It ran to its end." },
  Rejected: { mark: "⊘", meaning: "A check refused it." },
  Failed: { mark: "✕", meaning: "It ended without finishing." },
  Deleted: { mark: "–", meaning: "Its workload was deleted." },
};

export const ALL_STATES = /** @type {State[]} */ (Object.keys(STATES));
export const WAITING_STATES = ALL_STATES.slice(0, ALL_STATES.indexOf("Running"));

/** @param {State} state */
export const isWaiting = (state) => state !== "Running" && !STATES[state].mark;

/** @param {State} state */
export const swatch = (state) =>
  h("span.swatch", { "data-state": state, "aria-hidden": "true" }, STATES[state].mark);

/** @param {State} state */
export const stateLabel = (state) => h("span.state", {}, swatch(state), state);
