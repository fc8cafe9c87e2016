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
 * What an element stands for is in its `href` and its data attributes. It never comes to stand for
 * something else, or a key or a click that was on its way would go to the wrong binding.
 * @param {Node} node
 */
const identityOf = (node) =>
  node instanceof HTMLElement
    ? JSON.stringify([node.tagName, node.getAttribute("href"), node.dataset])
    : node.nodeName;

/** @param {ChildNode} old @param {Node} wanted */
function makeLike(old, wanted) {
  if (old instanceof Element && wanted instanceof Element) {
    copyAttributes(old, wanted);
    patch(old, ...wanted.childNodes);
  } else if (old.nodeValue !== wanted.nodeValue) {
    old.nodeValue = wanted.nodeValue;
  }
  return old;
}

/**
 * Moving an element would take the focus from it, so the others move around that one.
 * @param {Element} parent
 * @param {Node[]} nodes among them, every child that it has
 */
function arrange(parent, nodes) {
  let next = parent.firstChild;
  for (const node of nodes)
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
}

/**
 * Gives `parent` these children, but keeps the elements that it can, and with them the focus and
 * what is half typed. So listeners belong on `parent`: see onPress().
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
  /** @type {Map<string, ChildNode[]>} */
  const unused = new Map();
  for (const old of parent.childNodes) {
    const identity = identityOf(old);
    if (!unused.get(identity)?.push(old)) unused.set(identity, [old]);
  }
  const nodes = present(children).map((child) => {
    const wanted = typeof child === "string" ? new Text(child) : child;
    const old = unused.get(identityOf(wanted))?.shift();
    return old ? makeLike(old, wanted) : wanted;
  });
  for (const old of [...unused.values()].flat()) old.remove();
  arrange(parent, nodes);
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
