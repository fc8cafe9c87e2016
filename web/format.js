// Numbers, times and lists as text.

const GROUPED = new Intl.NumberFormat("en-US");

/** @param {number} number */
export const countText = (number) => GROUPED.format(number);

/** @param {number} number @param {string} noun */
export const countOf = (number, noun) => `${countText(number)} ${noun}${number === 1 ? "" : "s"}`;

const BYTES = /^(memory|ephemeral-storage|hugepages-.*)$/;
const BINARY_SUFFIXES = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/** @param {string} resource @param {number} amount */
export function amountText(resource, amount) {
  if (!BYTES.test(resource)) return countText(amount);
  const power = Math.floor(Math.log2(amount) / 10);
  return `${Number((amount / 1024 ** power).toFixed(1))}${BINARY_SUFFIXES[power]}`;
}

/**
 * Only nothing is 0%, and only all is 100%.
 * @param {number} percent
 */
export function wholePercent(percent) {
  return percent > 0 && percent < 100
    ? Math.min(Math.max(Math.round(percent), 1), 99)
    : Math.round(percent);
}

/** @param {number | undefined} percent */
export const percentText = (percent) =>
  percent === undefined ? "none" : `${wholePercent(percent)}%`;

/** @type {[string, number][]} */
const UNITS = [
  ["d", 86400e3],
  ["h", 3600e3],
  ["m", 60e3],
  ["s", 1e3],
  ["ms", 1],
];

/**
 * As berth writes durations: "1h30m".
 * @param {number} seconds
 * @param {number} [units] how many to keep, from the largest on
 */
export function durationText(seconds, units = UNITS.length) {
  let rest = Math.round(Math.abs(seconds) * 1000);
  const first = UNITS.findIndex(([, size]) => rest >= size);
  if (first < 0) return "0s";
  let text = seconds < 0 ? "-" : "";
  for (const [unit, size] of UNITS.slice(first, first + units)) {
    if (rest >= size) text += Math.floor(rest / size) + unit;
    rest %= size;
  }
  return text;
}

/** @param {number} seconds */
export const roughDuration = (seconds) => durationText(seconds, 2);

/**
 * Without the "failed to…" that Karmada wraps around a cause.
 * @param {string} message
 */
export const causeText = (message) => message.replace(/^(failed to [a-z ]+: )+/, "");

/** @param {string[]} items @param {number} most */
export function listText(items, most) {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${countText(items.length - most)} more` : shown;
}

/** @param {Record<string, number>} clusters @param {number} most */
export function placementText(clusters, most) {
  return listText(
    Object.entries(clusters).map(([name, replicas]) =>
      replicas ? `${name}\u00a0×${replicas}` : name,
    ),
    most,
  );
}

/**
 * Past the first minute, milliseconds are only noise.
 * @param {number} seconds
 */
export const momentText = (seconds) => durationText(seconds < 60 ? seconds : Math.floor(seconds));
