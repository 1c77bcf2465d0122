/** @import {Child} from "../dom.js" */

import { h } from "../dom.js";

/**
 * A button with its own listener. It must not be passed to `render`, which may reuse another node.
 * @param {string} className
 * @param {() => unknown} onPress
 * @param {...Child} label
 */
export function button(className, onPress, ...label) {
  const element = h("button", { class: className, type: "button" }, ...label);
  element.addEventListener("click", () => onPress());
  return element;
}
