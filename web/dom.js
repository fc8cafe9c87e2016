// Building and updating elements. Text only ever becomes a text node or an attribute's value.
import { countText } from "./format.js";

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @param {string} tag with any classes, as in "td.number"
 * @param {Record<string, string | boolean>} attributes false leaves one out
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes))
    if (value !== false) element.setAttribute(key, value === true ? "" : value);
  element.append(...present(children));
  return element;
}

/** @param {Element} old @param {Element} wanted */
function copyAttributes(old, wanted) {
  for (const name of old.getAttributeNames())
    if (!wanted.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of wanted.attributes) old.setAttribute(name, value);
}

/**
 * Gives `parent` these children, but keeps the elements that it can, and with them the focus and
 * what is half typed. So listeners belong on `parent`: see onPress().
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
  const nodes = present(children).map((child) =>
    typeof child === "string" ? new Text(child) : child,
  );
  nodes.forEach((wanted, index) => {
    const old = parent.childNodes[index];
    if (!old) {
      parent.append(wanted);
    } else if (
      old instanceof Element &&
      wanted instanceof Element &&
      old.tagName === wanted.tagName
    ) {
      copyAttributes(old, wanted);
      patch(old, ...wanted.childNodes);
    } else if (!old.isEqualNode(wanted)) {
      old.replaceWith(wanted);
    }
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild?.remove();
}

/**
 * Handles the buttons inside `parent`, present and future.
 * @param {HTMLElement} parent
 * @param {(button: HTMLButtonElement, event: MouseEvent) => void} handle
 */
export function onPress(parent, handle) {
  parent.addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (button && button.getAttribute("aria-disabled") !== "true") handle(button, event);
  });
}

/**
 * Unlike `disabled`, it lets a button keep the focus.
 * @param {boolean} truth
 */
export const unavailable = (truth) => ({ "aria-disabled": truth && "true" });

/**
 * Shows where a page lies among the items, with buttons whose values are the pages beside it.
 * @template T
 * @param {HTMLElement} pager
 * @param {T[]} items
 * @param {number} page from 0; one past the end is the last
 * @param {number} size
 */
export function pageOf(pager, items, page, size) {
  const last = Math.max(Math.ceil(items.length / size) - 1, 0);
  const shown = Math.min(page, last);
  const [from, to] = [shown * size, Math.min((shown + 1) * size, items.length)];
  pager.hidden = last === 0;
  patch(
    pager,
    h("span", {}, `${countText(from + 1)}–${countText(to)} of ${countText(items.length)}`),
    h("button", { value: `${shown - 1}`, ...unavailable(shown === 0) }, "Previous"),
    h("button", { value: `${shown + 1}`, ...unavailable(shown === last) }, "Next"),
  );
  return items.slice(from, to);
}
