// What only a live page has at its head: the connection, the manual clock, and the token.
import { byId, onPress, patch } from "./dom.js";
import { durationText } from "./format.js";
import { view, watch } from "./view.js";

const CONNECTIONS = {
  connecting: "○ Connecting",
  live: "● Live",
  lost: "✕ No connection: trying again",
  locked: "○ Token needed",
};

export function showConnection() {
  const speed = view.connection === "live" && view.clock?.speed;
  byId("connection").dataset.connection = view.connection;
  patch(
    byId("connection"),
    CONNECTIONS[view.connection],
    speed && speed !== 1 ? ` at ${speed}×` : "",
  );
  if (view.connection !== "connecting") byId("loading").hidden = true;
}

/**
 * @param {boolean} refused the last one was
 * @returns {Promise<string>}
 */
export function askForToken(refused) {
  const form = byId("token-form");
  const input = /** @type {HTMLInputElement} */ (byId("token"));
  patch(byId("token-refusal"), refused && "The server refused that token.");
  form.hidden = false;
  input.value = "";
  input.focus();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      form.hidden = true;
      resolve(input.value.trim());
    };
  });
}

function showClockControls() {
  const next = view.clock?.nextTime ?? null;
  byId("advance").hidden = view.clock?.speed !== 0;
  byId("advance-next").ariaDisabled = `${next === null}`;
  byId("advance-next").title = next === null ? "No timer is set" : `To ${durationText(next)}`;
}

/** @param {import("./view.js").Source} source */
export function startControls(source) {
  const input = /** @type {HTMLInputElement} */ (byId("advance-by"));
  /** @param {string} by */
  const advance = async (by) => {
    patch(byId("refusal"));
    await source.order?.("POST", "v1/commands", { advance: by }).catch((error) => {
      patch(byId("refusal"), `The clock did not move: ${error.message}`);
    });
  };
  byId("advance").addEventListener("submit", (event) => {
    event.preventDefault();
    advance(input.value.trim());
  });
  onPress(byId("advance"), (button) => button.id === "advance-next" && advance("next"));
  patch(byId("time-label"), "Clock");
  showConnection();
  watch(["connection"], showConnection);
  watch(["clock"], showClockControls);
}
