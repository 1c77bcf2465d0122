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
 * @param {string | Attributes} [attributes] A string is the class.
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {string | Attributes} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Joins the class names whose condition holds.
 * @param {...(string | false | null | undefined)} names
 */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * Makes `parent` show `children`, changing only what differs, so that focus, selection and a click
 * under way all survive. A node may be reused for another purpose: listen on `parent` instead.
 * @param {Element} parent
 * @param {...Child} children
 */
export function show(parent, ...children) {
  const wanted = nodes(children);
  const present = [...parent.childNodes];
  present.slice(wanted.length).forEach((node) => node.remove());
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old instanceof Element && node instanceof Element) patch(old, node);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
}

/**
 * Calls `handle` with the `data-NAME` of whatever is clicked inside `parent`.
 * @param {Element} parent
 * @param {string} name
 * @param {(value: string, element: Element) => void} handle
 */
export function onClick(parent, name, handle) {
  parent.addEventListener("click", ({ target }) => {
    const element = target instanceof Element && target.closest(`[data-${name}]`);
    if (element) handle(element.getAttribute(`data-${name}`) ?? "", element);
  });
}

/** @param {string} title */
export function setTitle(title) {
  document.title = `${title} · Snake Fest`;
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function patch(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) setAttribute(old, name, value);
  }
  show(old, [...fresh.childNodes]);
}

/**
 * @template {Element} Filled
 * @param {Filled} element
 * @param {string | Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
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
  // The Content-Security-Policy refuses a style attribute, and allows the same through the CSSOM.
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
