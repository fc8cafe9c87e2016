// The panel of the binding that the address names. On a live page it also gives orders about it.
import { bindingPath } from "./api.js";
import { byId, h, onPress, patch } from "./dom.js";
import { factsOf, historyOf, membersOf, podSetsOf } from "./explanation.js";
import { STATES, stateLabel } from "./states.js";
import { invalidate, update, view, watch } from "./view.js";

/** @import { Track } from "./chronicle.js" */
/** @import { Source } from "./view.js" */

/** Below this width the panel covers the page. style.css has the same figure. */
const COVERING = matchMedia("(max-width: 1099px)");
const ANSWERS = {
  Ready: "Ready",
  Retry: "Retry",
  Rejected: "Reject",
  PreemptionRequired: "Preempt now",
};

const panel = {
  /**
   * @type {{track: Track, account: Account | null} | null} what is on show, and so what orders are
   *   about
   */
  shown: null,
  /** Accounts are numbered, since they may arrive out of order. */
  asked: 0,
  answered: 0,
};

/**
 * @param {string} title
 * @param {Record<string, string>} order its data attributes
 */
const orderButton = (title, order, style = "button") =>
  h(
    style,
    Object.fromEntries(Object.entries(order).map(([key, value]) => [`data-${key}`, value])),
    title,
  );

/**
 * Only what the server would take in this state.
 * @param {Standing} standing
 */
function ordersFor({ state, gates, checks, clusters }) {
  const placed = Object.keys(clusters).length > 0;
  const holds = [
    state === "Suspended" && orderButton("Release", { verb: "release" }, "button.primary"),
    !placed &&
      ["Pending", "Gated", "Unmatched"].includes(state) &&
      orderButton("Suspend", { verb: "suspend" }),
    ...gates.map((gate) => orderButton(`Remove gate ${gate}`, { verb: "ungate", gate })),
    gates.length > 1 && orderButton("Remove all gates", { verb: "ungate" }),
  ];
  /**
   * A binding that has started can only be stopped.
   * @param {string} answer
   */
  const fits = (answer) => state === "Admitting" || answer === "Retry" || answer === "Rejected";
  const answerable = ["Admitting", "Scheduled", "Running"].includes(state)
    ? Object.keys(checks)
    : [];
  const answers = answerable.map((check) =>
    h(
      "fieldset.orders",
      {},
      h("legend", {}, `Answer the check ${check}`),
      ...Object.entries(ANSWERS)
        .filter(([answer]) => fits(answer))
        .map(([answer, title]) =>
          orderButton(
            title,
            { check, answer },
            answer === "Ready" && checks[check] !== answer ? "button.primary" : "button",
          ),
        ),
    ),
  );
  return STATES[state].mark
    ? []
    : [holds.some(Boolean) && h("div.orders", {}, ...holds), ...answers];
}

/** @param {Track} track */
function explainHint({ binding, cluster }) {
  const command = `berth explain binding/${binding}${cluster ? ` --in ${cluster}` : ""} INPUT...`;
  return h(
    "section",
    {},
    h("h3", {}, "Members"),
    h("p.note", {}, "For each member's room when it was last scheduled:"),
    h("code", {}, command),
  );
}

/** @param {Track} track @param {Account | null} account @param {boolean} takesOrders */
function showDetails(track, account, takesOrders) {
  const { state, message } = account?.standing ?? track.last;
  const explanation = STATES[state].mark ? null : account?.explanation;
  panel.shown = { track, account };
  patch(byId("details-title"), track.key);
  patch(byId("details-state"), stateLabel(state), h("p", {}, message || STATES[state].meaning));
  patch(byId("details-orders"), ...(account && takesOrders ? ordersFor(account.standing) : []));
  patch(
    byId("details-body"),
    account && factsOf(account),
    account && podSetsOf(account.standing),
    explanation?.clusters.length ? membersOf(explanation) : null,
    historyOf(track),
    account && !account.explanation && explainHint(track),
  );
}

/** @param {HTMLDialogElement} dialog @param {Source} source */
async function refreshDetails(dialog, source) {
  const track = view.chronicle.byKey.get(view.opened);
  const asked = ++panel.asked;
  if (!track?.times.length) {
    dialog.close();
    return;
  }
  const lastKnown = track.key === panel.shown?.track.key ? panel.shown.account : null;
  const account = await source.account(track).catch(() => lastKnown);
  if (asked < panel.answered || track.key !== view.opened) return;
  const isNew = track.key !== panel.shown?.track.key;
  panel.answered = asked;
  showDetails(track, account, Boolean(source.order));
  if (!isNew) return;
  patch(byId("details-refusal"));
  if (!dialog.open) dialog[COVERING.matches ? "showModal" : "show"]();
  dialog.scrollTop = 0;
  byId("details-title").focus({ preventScroll: true });
}

/** @param {Source} source @param {DOMStringMap} order */
async function giveOrder(source, { verb = "", gate, check, answer }) {
  if (!panel.shown?.account) return;
  const { track, account } = panel.shown;
  patch(byId("details-refusal"));
  try {
    if (check)
      await source.order?.("PUT", bindingPath(track, "checks", check), {
        state: answer,
        attempt: account.standing.attempt,
      });
    else await source.order?.("POST", bindingPath(track, verb), gate ? { gate } : undefined);
    invalidate("opened");
  } catch (error) {
    patch(byId("details-refusal"), `That was not done: ${/** @type {Error} */ (error).message}`);
  }
}

function followAddress() {
  update({ opened: new URLSearchParams(location.hash.slice(1)).get("binding") ?? "" });
}

/** @param {Source} source */
export function startDetails(source) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("details"));
  addEventListener("hashchange", followAddress);
  followAddress();
  dialog.addEventListener("close", () => {
    panel.shown = null;
    history.replaceState(null, "", location.pathname + location.search);
    followAddress();
  });
  byId("details-close").addEventListener("click", () => dialog.close());
  document.addEventListener("keydown", (event) => event.key === "Escape" && dialog.close());
  onPress(byId("details-orders"), (button, event) => {
    // The second of a double click would land on whichever button has taken this one's place.
    if (event.detail > 1) return;
    byId("details-title").focus({ preventScroll: true });
    giveOrder(source, button.dataset);
  });
  watch(["opened", "chronicle", "overview"], () => refreshDetails(dialog, source));
}
