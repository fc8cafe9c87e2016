// Starts the page: a report if the document holds a recording, and otherwise live.
import { startBindingList, startFilter } from "./binding_list.js";
import { mixPaints } from "./canvas.js";
import { askForToken, showConnection, startControls } from "./controls.js";
import { startDetails } from "./details.js";
import { byId } from "./dom.js";
import { startHeatMap } from "./heat_map.js";
import { goLive } from "./live.js";
import { startLoadChart } from "./load_chart.js";
import { playRecording } from "./recording.js";
import { startSummary } from "./summary.js";
import { startTimeline } from "./timeline.js";
import { invalidate, watch } from "./view.js";

function followLayout() {
  let width = 0;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width !== width) invalidate("layout");
    width = contentRect.width;
  }).observe(byId("content"));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => invalidate("layout"));
  mixPaints();
  watch(["layout"], mixPaints);
}

/** A screen reader speaks a chart's readout only while the chart has the focus. */
function speakReadouts() {
  for (const canvas of document.querySelectorAll("canvas")) {
    const readout = byId(canvas.getAttribute("aria-describedby") ?? "");
    canvas.addEventListener("focus", () => (readout.ariaLive = "polite"));
    canvas.addEventListener("blur", () => (readout.ariaLive = "off"));
  }
}

function startPage() {
  /** @type {Start} */
  const { recording, needsToken = false } = JSON.parse(byId("start").textContent);
  byId("start").remove();
  const source = recording
    ? playRecording(recording)
    : goLive(needsToken, { askForToken, showConnection });
  followLayout();
  speakReadouts();
  if (!recording) startControls(source);
  startSummary();
  startFilter();
  startLoadChart();
  startTimeline();
  startBindingList();
  startHeatMap();
  startDetails(source);
}

startPage();
