// The source of a report: the run that src/report/html_report.c put into the document.
import { Chronicle } from "./chronicle.js";
import { update } from "./view.js";

/** @param {Recording} recording @returns {import("./view.js").Source} */
export function playRecording(recording) {
  const { events, bindings } = recording;
  /** @type {any[]} */
  const pieces = recording.pieces;
  const chronicle = new Chronicle();
  for (let i = 0; i < events.length; i += 3)
    chronicle.add(events[i], pieces[events[i + 1]], pieces[events[i + 2]]);

  /** @type {Map<import("./chronicle.js").Track, Account>} */
  const accounts = new Map();
  for (let i = 0; i < bindings.length; i += 3) {
    const [subject, standing, explanation] = bindings
      .slice(i, i + 3)
      .map((number) => (number === null ? null : pieces[number]));
    const track = chronicle.trackOf(subject);
    track.last = standing; // its reason may have changed with no event
    accounts.set(track, { standing, explanation });
  }
  update({ chronicle, overview: recording, now: recording.result.time });
  return { account: async (track) => accounts.get(track) ?? null };
}
