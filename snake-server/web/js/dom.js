/**
 * Builds and updates nodes. Every string becomes a text node or an attribute, never markup.
 *
 * @typedef {Node | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | Iterable<Leaf | Iterable<Leaf>>} Child
 * @typedef {Record<string, string | number | boolean | null | undefined>} Attributes
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} [attributes] A string is short for `{class: string}`.
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  return populate(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {string | Attributes} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes, ...children) {
  return populate(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    attributes,
    children,
  );
}

/**
 * Joins the class names whose condition holds.
 * @param {...(string | false | null | undefined)} names
 */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * Updates `parent` to contain `children`. Only what differs is changed, so focus, selection and a
 * click in progress all survive. An existing node may be reused for different content, so attach
 * listeners to `parent` and not to the children. It is reused only for content with the same
 * `data-key` or `href`. Give one to each row of a list, so that focus stays with its row.
 * @param {Element} parent
 * @param {...Child} children
 */
export function render(parent, ...children) {
  const focused = document.activeElement;
  const wanted = nodes(children);
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  const kept = new Set(wanted);
  for (const old of parent.childNodes) {
    const key = keyOf(old);
    if (!spare.has(key)) spare.set(key, []);
    if (!kept.has(old)) spare.get(key)?.push(old);
  }
  const placed = wanted.map((node) => {
    const old = node.parentNode === parent ? undefined : spare.get(keyOf(node))?.shift();
    if (old instanceof Element && node instanceof Element) patch(old, node);
    else if (old && old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
    return old ?? node;
  });
  for (const unused of spare.values()) unused.forEach((node) => node.remove());
  let next = parent.firstChild;
  for (const node of placed) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
  // Moving an element takes the focus away from it.
  if (focused instanceof HTMLElement && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
}

/**
 * Calls `handle` with the `data-NAME` of whatever is clicked inside `parent`.
 * @param {Element} parent
 * @param {string} name
 * @param {(value: string, element: Element, event: UIEvent) => void} handle
 */
export function onClick(parent, name, handle) {
  parent.addEventListener("click", (event) => {
    const element = event.target instanceof Element && event.target.closest(`[data-${name}]`);
    if (!element || !(event instanceof UIEvent)) return;
    handle(element.getAttribute(`data-${name}`) ?? "", element, event);
  });
}

/**
 * Calls `handle` when a form inside `parent` is submitted, and keeps the browser on this page.
 * @param {Element} parent
 * @param {() => void} handle
 */
export function onSubmit(parent, handle) {
  parent.addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

/** @param {string} title */
export function setTitle(title) {
  titleParts.page = title;
  showTitle();
}

/**
 * Puts urgent news first in the tab's title, where it is seen while another tab is open.
 * @param {string} alert Empty for none.
 */
export function setTitleAlert(alert) {
  titleParts.alert = alert;
  showTitle();
}

const titleParts = { alert: "", page: "" };

function showTitle() {
  document.title = [titleParts.alert, titleParts.page, "Snake Fest"].filter(Boolean).join(" · ");
}

/** @param {Node} node */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${node.getAttribute("data-key") ?? node.getAttribute("href") ?? ""}`;
}

/**
 * @param {Element} old
 * @param {Element} updated
 */
function patch(old, updated) {
  for (const name of old.getAttributeNames()) {
    // `open` is kept, so that a <details> that the user opened stays open.
    if (!updated.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of updated.attributes) {
    if (old.getAttribute(name) !== value) setAttribute(old, name, value);
  }
  render(old, [...updated.childNodes]);
}

/**
 * @template {Element} Target
 * @param {Target} element
 * @param {string | Attributes} attributes
 * @param {Child[]} children
 */
function populate(element, attributes, children) {
  const all = typeof attributes === "string" ? { class: attributes || null } : attributes;
  for (const [name, value] of Object.entries(all)) {
    if (value === false || value === null || value === undefined) continue;
    setAttribute(element, name, value === true ? "" : String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
function setAttribute(element, name, value) {
  // The Content-Security-Policy blocks the style attribute, but allows `element.style`.
  const styled = element instanceof HTMLElement || element instanceof SVGElement;
  if (name === "style" && styled) element.style.cssText = value;
  else element.setAttribute(name, value);
}

/**
 * @param {Iterable<Child>} children
 * @returns {Node[]}
 */
function nodes(children) {
  return [...children].flatMap((child) => {
    if (child === false || child === null || child === undefined) return [];
    if (child instanceof Node) return [child];
    return typeof child === "object" ? nodes(child) : [document.createTextNode(String(child))];
  });
}
