// What happened to every binding, gathered from events: a report's and a server's alike.
import { ALL_STATES, WAITING_STATES, isWaiting } from "./states.js";

/** @typedef {{at: number, victim: Track, by: Track | null, pods: number}} Preemption */

/** @type {Change} */
const DELETION = { type: "BindingChanged", state: "Deleted", clusters: {}, message: "" };

/** @param {Subject} subject */
export const keyOf = ({ binding, cluster }) => (cluster ? `${binding}@${cluster}` : binding);

/** One binding's life. If its workload is deleted and made again, that is the same track. */
export class Track {
  /** @param {Subject} subject */
  constructor(subject) {
    this.key = keyOf(subject);
    this.binding = subject.binding;
    this.cluster = subject.cluster;
    /** @type {number[]} */
    this.times = [];
    /** @type {Change[]} one for each of `times` */
    this.changes = [];
    /** @type {Situation} */
    this.last = DELETION;
    this.waitedBefore = 0;
    this.timesPreempted = 0;
    /** @type {Preemption[] | null} as the victim, and as the preemptor */
    this.preemptions = null;
    /** @type {{at: number, news: CheckNews}[] | null} */
    this.checks = null;
  }

  get changedAt() {
    return this.times[this.times.length - 1];
  }

  /**
   * All the time that it has spent in the queue.
   * @param {number} now
   */
  waited(now) {
    return this.waitedBefore + (isWaiting(this.last.state) ? now - this.changedAt : 0);
  }

  /** @param {number} time @returns {Change | undefined} */
  changeAt(time) {
    return this.changes[stepAt(this.times, time)];
  }
}

/**
 * The number of the last step at or before `time`, or -1.
 * @param {number[]} steps each has `stride` numbers, of which the first is its time
 * @param {number} time
 */
export function stepAt(steps, time, stride = 1) {
  let [low, high] = [0, steps.length / stride];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (steps[middle * stride] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export class Chronicle {
  /** @type {Map<string, Track>} */
  byKey = new Map();
  /** @type {Track[]} in order of arrival */
  tracks = [];
  /** @type {Preemption[]} */
  preemptions = [];
  counts = /** @type {Record<State, number>} */ (
    Object.fromEntries(ALL_STATES.map((state) => [state, 0]))
  );
  /**
   * @type {{times: number[], depths: number[][]}} for each of WAITING_STATES, a depth at each time
   */
  queue = { times: [], depths: WAITING_STATES.map(() => []) };
  /** What came before this time is not known. */
  since = 0;
  size = 0;

  /**
   * A preemptor is named before its own first event, so a track is listed only after that.
   * @param {Subject} subject
   */
  trackOf(subject) {
    const key = keyOf(subject);
    let track = this.byKey.get(key);
    if (!track) this.byKey.set(key, (track = new Track(subject)));
    return track;
  }

  /** @param {number} at @param {Subject} subject @param {News} news */
  add(at, subject, news) {
    const track = this.trackOf(subject);
    this.size++;
    if (news.type === "Preempted") this.#preempt(at, track, news);
    else if (news.type === "CheckChanged") (track.checks ??= []).push({ at, news });
    else this.#change(at, track, news.type === "BindingDeleted" ? DELETION : news);
  }

  /** @param {number} at @param {Track} track @param {Change} change */
  #change(at, track, change) {
    if (track.times.length) {
      this.counts[track.last.state]--;
      track.waitedBefore = track.waited(at);
    } else {
      this.tracks.push(track);
    }
    this.counts[change.state]++;
    track.times.push(at);
    track.changes.push((track.last = change));

    const { times, depths } = this.queue;
    if (times[times.length - 1] !== at) times.push(at);
    for (let i = 0; i < depths.length; i++)
      depths[i][times.length - 1] = this.counts[WAITING_STATES[i]];
  }

  /**
   * Pods that one binding loses to another at one instant count as one preemption.
   * @param {number} at
   * @param {Track} victim
   * @param {PreemptionNews} news
   */
  #preempt(at, victim, news) {
    const by = news.preemptor ? this.trackOf(news.preemptor) : null;
    const previous = victim.preemptions?.at(-1);
    if (news.pod && previous?.pods && previous.at === at && previous.by === by) {
      previous.pods++;
      return;
    }
    const preemption = { at, victim, by, pods: news.pod ? 1 : 0 };
    victim.timesPreempted++;
    this.preemptions.push(preemption);
    for (const track of by ? [victim, by] : [victim]) (track.preemptions ??= []).push(preemption);
  }
}
