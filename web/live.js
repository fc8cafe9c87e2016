// The source of a live page: the server's log of events, then its stream, and its overview.
import { Refusal, ask, bearer, bindingPath, readStream } from "./api.js";
import { Chronicle, keyOf } from "./chronicle.js";
import { update, view } from "./view.js";

const EVENTS = "v1/events?type=BindingChanged,BindingDeleted,CheckChanged,Preempted";
const POLL_MS = 1000;
const SHORTEST_PAUSE_MS = 100;
const RETRY_MS = 2000;
/** A server keeps a million. After twice as many, the page starts again from what is kept. */
const MOST_EVENTS = 2e6;
/** A busy server drops its oldest events while they are asked for. */
const SKIPPED_SHARE = 0.1;

/** Ends the pause between two overviews early. */
let hurry = () => {};

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {Chronicle} chronicle @param {ServerEvent} event */
const addEvent = (chronicle, event) => chronicle.add(event.at, event.owner ?? event, event);

/** @param {number} after @param {number} until */
async function readLog(after, until) {
  /** @type {ServerEvent[]} */
  let events = [];
  while (after < until) {
    const page = await ask("GET", `${EVENTS}&after=${after}`);
    events = events.concat(page.items);
    after = page.seq;
  }
  return { events, after };
}

/**
 * Where the log has lost its beginning, it does not tell of bindings that have not changed since.
 * @param {Chronicle} chronicle
 * @param {ServerEvent[]} events
 */
async function addUnchanged(chronicle, events) {
  const told = new Set(events.filter((event) => event.type.startsWith("Binding")).map(keyOf));
  let next = "";
  do {
    const page = await ask("GET", `v1/bindings?limit=20000&continue=${next}`);
    for (const { name: binding, cluster, state, clusters, message } of page.items)
      if (!told.has(keyOf({ binding, cluster })))
        chronicle.add(
          chronicle.since,
          { binding, cluster },
          { type: "BindingChanged", state, clusters, message },
        );
    next = page.continue;
  } while (next);
}

/** @param {Clock} clock */
async function readPast({ firstSeq, seq, time }) {
  const chronicle = new Chronicle();
  const begins = firstSeq > 1 ? firstSeq - 1 + Math.floor((seq - firstSeq) * SKIPPED_SHARE) : 0;
  const { events, after } = await readLog(begins, seq);
  if (begins > 0) {
    chronicle.since = events[0]?.at ?? time;
    await addUnchanged(chronicle, events);
  }
  for (const event of events) addEvent(chronicle, event);
  return { chronicle, after };
}

/**
 * Shows the present, about once a second, or sooner after an event. The pause grows with the time
 * that this takes, so that a large fleet costs the server and the browser only a share of theirs.
 * @param {Chronicle} chronicle
 * @param {AbortSignal} signal
 */
async function showPresent(chronicle, signal) {
  for (let seen = "", shownSize = -1; !signal.aborted && chronicle.size < MOST_EVENTS;) {
    const hurried = new Promise((resolve) => (hurry = () => resolve(null)));
    const began = performance.now();
    /** @type {Clock | (Clock & Overview)} */
    const clock = await ask("GET", `v1/overview?seen=${seen}`);
    if (signal.aborted) return;
    const now = Math.max(clock.time, chronicle.queue.times.at(-1) ?? 0);
    update({ clock, connection: "live" });
    if ("result" in clock) update({ overview: clock });
    if (now !== view.now) update({ now });
    if (chronicle.size !== shownSize) update({ chronicle });
    [seen, shownSize] = [`${clock.seq}`, chronicle.size];
    await new Promise(requestAnimationFrame); // which a hidden tab puts off
    await sleep(Math.max(SHORTEST_PAUSE_MS, 3 * Math.min(performance.now() - began, POLL_MS)));
    await Promise.race([hurried, sleep(POLL_MS)]);
  }
}

/** Returns or throws when the stream breaks. The server that comes back may have another past. */
async function followServer() {
  const { chronicle, after } = await readPast(await ask("GET", "v1/overview"));
  const ending = new AbortController();
  try {
    await Promise.race([
      showPresent(chronicle, ending.signal),
      readStream(`${EVENTS}&after=${after}`, ending.signal, (event) => {
        addEvent(chronicle, event);
        hurry();
        if (chronicle.size >= MOST_EVENTS) ending.abort();
      }),
    ]);
  } finally {
    ending.abort();
  }
}

/**
 * @typedef {{askForToken: (refused: boolean) => Promise<string>, showConnection: () => void}}
 *   Porter
 */

/** @param {boolean} needsToken @param {Porter} porter */
async function stayConnected(needsToken, { askForToken, showConnection }) {
  bearer.recall();
  for (let locked = needsToken && !bearer.token; ;) {
    if (locked) {
      update({ connection: "locked" });
      showConnection();
      bearer.keep(await askForToken(bearer.token !== ""));
    }
    const failure = await followServer().catch((error) => error);
    locked = failure instanceof Refusal && failure.status === 401;
    if (locked) continue;
    update({ connection: "lost" });
    showConnection();
    await sleep(RETRY_MS);
  }
}

/** @param {boolean} needsToken @param {Porter} porter @returns {import("./view.js").Source} */
export function goLive(needsToken, porter) {
  stayConnected(needsToken, porter);
  return {
    async account(track) {
      if (track.last.state === "Deleted") return null;
      const [standing, explanation] = await Promise.all(
        [bindingPath(track), bindingPath(track, "explain")].map((path) => ask("GET", path)),
      );
      return { standing, explanation };
    },
    async order(method, path, body) {
      await ask(method, path, body);
      hurry();
    },
  };
}
