// What the charts draw with: the style sheet's colours, the states' textures, and sharp canvases.
import { ALL_STATES, STATES } from "./states.js";

/** @typedef {CanvasRenderingContext2D} Pen */

const TILE = 6;

/**
 * Whether a pixel of a tile is inked.
 * @type {Record<import("./states.js").Texture, (x: number, y: number) => boolean>}
 */
const TEXTURES = {
  solid: () => true,
  rising: (x, y) => (x + y) % TILE < 2,
  falling: (x, y) => (x - y + TILE) % TILE < 2,
  dots: (x, y) => Math.hypot(x - 3, y - 3) < 1.2,
  posts: (x) => x % 3 < 1,
  rails: (_, y) => y % 3 < 1,
  mesh: (x, y) => x < 1 || y < 1,
  checks: (x, y) => x < 3 === y < 3,
};

/** @type {Map<string, string>} */
const colours = new Map();
/** @type {Map<State, CanvasPattern>} */
const patterns = new Map();
const swatchRules = new CSSStyleSheet();

/** @param {string} name of a custom property, without the dashes */
export function colour(name) {
  if (!colours.has(name))
    colours.set(name, getComputedStyle(document.body).getPropertyValue(`--${name}`).trim());
  return /** @type {string} */ (colours.get(name));
}

/** @param {HTMLCanvasElement} canvas */
const penOf = (canvas) => /** @type {Pen} */ (canvas.getContext("2d"));

/** @param {State} state @param {(x: number, y: number) => boolean} isInked */
function weave(state, isInked) {
  const tile = document.createElement("canvas");
  const size = (tile.width = tile.height = Math.round(TILE * devicePixelRatio));
  const pen = penOf(tile);
  pen.fillStyle = colour("surface");
  pen.fillRect(0, 0, size, size);
  pen.fillStyle = colour(state);
  for (let x = 0; x < size; x++)
    for (let y = 0; y < size; y++) {
      pen.globalAlpha = isInked((x * TILE) / size, (y * TILE) / size) ? 1 : 0.45;
      pen.fillRect(x, y, 1, 1);
    }
  const pattern = /** @type {CanvasPattern} */ (pen.createPattern(tile, "repeat"));
  pattern.setTransform(new DOMMatrix().scale(TILE / size));
  patterns.set(state, pattern);
  return `url(${tile.toDataURL()})`;
}

/** Call it first, and when the theme or the zoom changes. Swatches get the charts' own tiles. */
export function mixPaints() {
  colours.clear();
  const rules = ALL_STATES.map((state) => {
    const { texture } = STATES[state];
    const image = texture ? weave(state, TEXTURES[texture]) : "none";
    return `[data-state=${state}] { color: var(--${state}); background-image: ${image}; }`;
  });
  swatchRules.replaceSync(rules.join("\n"));
  document.adoptedStyleSheets = [swatchRules];
}

/** @param {State} state */
export const paintOf = (state) => patterns.get(state) ?? colour(state);

/**
 * Sizes and clears a canvas, and gives a pen that counts in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} height
 */
export function prepare(canvas, height) {
  canvas.style.height = `${height}px`;
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = penOf(canvas);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textBaseline = "middle";
  return pen;
}

/**
 * Onto the device's pixels, so that edges are sharp.
 * @param {number} length
 */
export const snap = (length) => Math.round(length * devicePixelRatio) / devicePixelRatio;

/**
 * Text that is too wide loses its middle: names tend to differ at their ends.
 * @param {Pen} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {{ink?: string, bold?: boolean, size?: number, align?: CanvasTextAlign, room?: number}}
 *   style
 */
export function write(
  pen,
  text,
  x,
  y,
  { ink = "muted", bold = false, size = 12, align = "left", room = Infinity },
) {
  pen.font = `${bold ? 600 : 400} ${size}px ${colour("font")}`;
  pen.fillStyle = colour(ink);
  pen.textAlign = align;
  let shown = text;
  for (
    let kept = Math.min(text.length, 80);
    kept > 2 && pen.measureText(shown).width > room;
    kept--
  )
    shown = `${text.slice(0, Math.floor(kept / 3))}…${text.slice(-Math.floor((2 * kept) / 3))}`;
  pen.fillText(shown, x, y);
}

/**
 * The room for labels at the left of every chart.
 * @param {HTMLCanvasElement} canvas
 */
export const gutterOf = (canvas) => (canvas.clientWidth < 560 ? 100 : 176);
