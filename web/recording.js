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
  update({ chronicle, overview: recording, now: recording.result.time });

  /** @param {number} index */
  const pieceAt = (index) => pieces[bindings[index] ?? -1] ?? null;
  return {
    async account(track) {
      for (let i = 0; i < bindings.length; i += 3)
        if (pieceAt(i).binding === track.binding && pieceAt(i).cluster === track.cluster)
          return { standing: pieceAt(i + 1), explanation: pieceAt(i + 2) };
      return null;
    },
  };
}
