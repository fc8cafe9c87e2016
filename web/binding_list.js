// The search, the filter by state, and the table of the bindings that pass them.
import { byId, h, onPress, pageOf, patch } from "./dom.js";
import { causeText, countOf, countText, placementText, roughDuration } from "./format.js";
import { ALL_STATES, STATES, stateLabel, swatch } from "./states.js";
import { linkTo, update, view, watch } from "./view.js";

/** @import { Track } from "./chronicle.js" */

const ROWS_PER_PAGE = 12;
const STATE_RANKS = Object.fromEntries(ALL_STATES.map((state, rank) => [state, rank]));

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} style its classes
 * @property {(track: Track) => import("./dom.js").Child} cell
 * @property {(track: Track) => number | string} [rank]
 * @property {boolean} [largestFirst]
 */

/** @type {Column[]} */
const COLUMNS = [
  {
    title: "Name",
    style: "name",
    cell: (track) => h("a", { href: linkTo(track), title: track.key }, track.key),
    rank: (track) => track.key,
  },
  {
    title: "State",
    style: "standing",
    cell: (track) => stateLabel(track.last.state),
    rank: (track) => STATE_RANKS[track.last.state],
  },
  {
    title: "Why, or where",
    style: "why",
    cell: ({ last }) => causeText(last.message) || placementText(last.clusters, 4),
  },
  {
    title: "Arrived",
    style: "number.minor",
    cell: (track) => roughDuration(track.times[0]),
    rank: (track) => track.times[0],
  },
  {
    title: "Waited",
    style: "number",
    cell: (track) => roughDuration(track.waited(view.now)),
    rank: (track) => track.waited(view.now),
    largestFirst: true,
  },
  {
    title: "Preempted",
    style: "number.minor",
    cell: (track) => (track.timesPreempted ? `${countText(track.timesPreempted)}×` : ""),
    rank: (track) => track.timesPreempted,
    largestFirst: true,
  },
];

const table = { column: COLUMNS[1], descending: false, page: 0, rows: /** @type {Track[]} */ ([]) };

/**
 * A situation is shared by many bindings in a report.
 * @type {WeakMap<Situation, string>}
 */
const searchTexts = new WeakMap();

/** @param {Situation} situation */
function searchText(situation) {
  let text = searchTexts.get(situation);
  if (text === undefined) {
    const { state, message, clusters } = situation;
    text = [state, message, ...Object.keys(clusters)].join("\n").toLowerCase();
    searchTexts.set(situation, text);
  }
  return text;
}

function findMatches() {
  const words = view.search.toLowerCase().split(/\s+/).filter(Boolean);
  return view.chronicle.tracks.filter(
    ({ key, last }) =>
      (!view.state || last.state === view.state) &&
      words.every((word) => key.includes(word) || searchText(last).includes(word)),
  );
}

function showStateFilter() {
  const { counts, tracks } = view.chronicle;
  const seen = new Set([view.state]);
  for (const { changes } of tracks) for (const { state } of changes) seen.add(state);
  /** @param {State | null} state @param {number} count */
  const chip = (state, count) =>
    h(
      "button.chip",
      {
        value: state ?? "",
        "data-key": state ?? "",
        "aria-pressed": `${view.state === state}`,
        title: !!state && STATES[state].meaning,
      },
      state && swatch(state),
      `${state ?? "All"} `,
      h("span.count", {}, countText(count)),
    );
  const chips = ALL_STATES.filter((state) => seen.has(state)).map((state) =>
    chip(state, counts[state]),
  );
  patch(byId("states"), chip(null, tracks.length), ...chips);
}

/** Equal ones stay in order of arrival. */
function sortRows() {
  const sign = table.descending ? -1 : 1;
  const ranks = view.matches.map(table.column.rank ?? (() => 0));
  const order = ranks
    .map((_, i) => i)
    .sort((a, b) => (ranks[a] < ranks[b] ? -sign : ranks[a] > ranks[b] ? sign : 0));
  table.rows = order.map((i) => view.matches[i]);
}

/** @param {Column} column @param {number} index */
function columnHead(column, index) {
  const sorted = column === table.column && (table.descending ? "descending" : "ascending");
  return h(
    `th.${column.style}`,
    { scope: "col", "aria-sort": sorted },
    column.rank ? h("button", { value: `${index}` }, column.title) : column.title,
  );
}

function showTable() {
  const rows = pageOf(byId("list-pager"), table.rows, table.page, ROWS_PER_PAGE);
  byId("list").hidden = !rows.length;
  patch(
    byId("list"),
    h("thead", {}, h("tr", {}, ...COLUMNS.map(columnHead))),
    h(
      "tbody",
      {},
      ...rows.map((track) =>
        h(
          "tr",
          { "data-key": track.key, "aria-current": track.key === view.opened && "true" },
          ...COLUMNS.map(({ style, cell }) => h(`td.${style}`, {}, cell(track))),
        ),
      ),
    ),
  );
  const filtered = view.search || view.state;
  const none = filtered ? "No binding matches." : "There are no bindings yet.";
  patch(
    byId("found"),
    rows.length ? filtered && `${countOf(table.rows.length, "binding")} found` : none,
  );
}

/** @param {Partial<typeof view>} filter */
function narrow(filter) {
  table.page = 0;
  update(filter);
}

export function startFilter() {
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  search.addEventListener("input", () => narrow({ search: search.value }));
  onPress(byId("states"), ({ value }) => {
    narrow({ state: value && value !== view.state ? /** @type {State} */ (value) : null });
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    search.select();
  });
  watch(["chronicle", "state"], showStateFilter);
  watch(["chronicle", "search", "state"], () => update({ matches: findMatches() }));
}

export function startBindingList() {
  onPress(byId("list-pager"), (button) => {
    table.page = Number(button.value);
    showTable();
  });
  onPress(byId("list"), (button) => {
    const column = COLUMNS[Number(button.value)];
    Object.assign(table, {
      column,
      page: 0,
      descending: column === table.column ? !table.descending : !!column.largestFirst,
    });
    sortRows();
    showTable();
  });
  watch(["matches"], sortRows);
  watch(["matches", "now", "opened"], showTable);
}
