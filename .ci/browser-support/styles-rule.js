/**
 * An ESLint rule that refuses each CSS feature that a supported browser lacks, unless it is inside
 * `@supports`.
 */

import { feature, featureWithin, lackOf } from "./compat-data.js";

/** A page works without these. */
const OPTIONAL_PROPERTIES = [
  "accent-color",
  "cursor",
  "font-family",
  "overscroll-behavior",
  "scroll-behavior",
  "scrollbar-width",
];

/** MDN lists these units in groups. */
const UNIT_GROUPS = /** @type {const} */ ([
  [/^[dls]v(h|w|b|i|min|max)$/, "viewport_percentage_units_dynamic"],
  [/^cq/, "container_query_length_units"],
]);

/** @type {import("@eslint/css").CSSRuleDefinition} */
export default {
  create(context) {
    /** @param {any} node */
    const ancestors = (node) => /** @type {any[]} */ (context.sourceCode.getAncestors(node));
    /**
     * @param {any} node
     * @param {string} name
     * @param {ReturnType<typeof feature>} found
     * @param {string} [prefix]
     */
    const check = (node, name, found, prefix) => {
      const message = lackOf(name, found, prefix);
      const isGuarded = ({ type, name } = node) => type === "Atrule" && name === "supports";
      if (message && !ancestors(node).some(isGuarded)) context.report({ loc: node.loc, message });
    };
    const css = (/** @type {string[]} */ ...path) => feature("css", ...path);
    /** @param {any} node */
    const checkPseudo = (node) => {
      if (!isVendorOnly(node.name)) check(node, `:${node.name}`, css("selectors", node.name));
    };
    /** @type {(node: unknown, name: string) => void} */
    const checkFunction = (node, name) =>
      check(node, `${name}()`, featureWithin(css("types"), name));
    /** @type {(node: unknown, unit: string) => void} */
    const checkUnit = (node, unit) => {
      const group = UNIT_GROUPS.find(([units]) => units.test(unit))?.[1];
      check(node, unit, css("types", "length", group ?? unit));
    };

    return {
      Atrule: (node) => check(node, `@${node.name}`, css("at-rules", node.name)),
      Feature: (node) => check(node, node.name, css("at-rules", "media", node.name)),
      FeatureRange: (node) =>
        check(node, "A range in a media query", css("at-rules", "media", "range_syntax")),
      "Rule Rule, Rule Atrule": (/** @type {any} */ node) =>
        check(node, "Nesting", css("selectors", "nesting")),
      PseudoClassSelector: checkPseudo,
      PseudoElementSelector: checkPseudo,
      TypeSelector: (node) => check(node, `<${node.name}>`, feature("html", "elements", node.name)),
      Function: (node) => checkFunction(node, node.name),
      Dimension: (node) => checkUnit(node, node.unit),
      Declaration(node) {
        const { property, value } = node;
        if (OPTIONAL_PROPERTIES.includes(property) || isVendorOnly(property)) return;
        const block = /** @type {any[]} */ (ancestors(node).at(-1).children ?? []);
        const isPrefixedToo = block.some((other) => other.property === `-webkit-${property}`);
        const prefix = isPrefixedToo ? "-webkit-" : undefined;
        check(node, property, css("properties", property), prefix);
        for (const part of value.type === "Value" ? value.children : []) {
          if (part.type !== "Identifier" || isPrefixedToo) continue;
          check(part, `${property}: ${part.name}`, css("properties", property, part.name));
        }
      },
      // The parser leaves a custom property's value as text.
      Raw(node) {
        for (const [, unit = ""] of node.value.matchAll(/\d([a-z]+)\b/g)) checkUnit(node, unit);
        for (const [, name = ""] of node.value.matchAll(/([\w-]+)\(/g)) checkFunction(node, name);
      },
    };
  },
};

/** @param {string} name */
function isVendorOnly(name) {
  return /^-(webkit|moz)-/.test(name);
}
