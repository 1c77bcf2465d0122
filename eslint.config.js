import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";
import scripts from "./.ci/browser-support/scripts-rule.js";
import styles from "./.ci/browser-support/styles-rule.js";

const SCRIPTS = ["**/*.{js,mjs,cjs}"];

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Names must stay text: build nodes with h() from dom.js.",
}));

/** The syntax of ECMAScript 2022 that does not work in every supported browser. */
const newSyntax = [
  ["StaticBlock", "A static block"],
  ["Literal[regex.pattern=/\\(\\?<[=!]/]", "A lookbehind"],
  [":matches(AwaitExpression, ForOfStatement[await=true]):not(:function *)", "A top-level await"],
].map(([selector, name]) => ({ selector, message: `${name} is missing from safari 15.` }));

const browserSupport = { rules: { scripts, styles } };

export default [
  { ignores: ["target/"] },
  { ...js.configs.recommended, files: SCRIPTS },
  {
    files: SCRIPTS,
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...markup],
    },
  },
  {
    files: ["snake-server/web/**/*.js"],
    languageOptions: { ecmaVersion: 2022 },
    plugins: { "browser-support": browserSupport },
    rules: {
      "browser-support/scripts": "error",
      "no-restricted-syntax": ["error", ...newSyntax],
    },
  },
  {
    // This script must run in the browsers that are too old for the others.
    files: ["snake-server/web/js/browser-check.js"],
    languageOptions: { ecmaVersion: 5, sourceType: "script" },
    rules: { "no-var": "off" },
  },
  {
    files: ["snake-server/web/**/*.css"],
    language: "css/css",
    plugins: { css, "browser-support": browserSupport },
    rules: { "browser-support/styles": "error" },
  },
  {
    files: ["snake-server/tests/browser/**", "starters/**", "examples/**"],
    languageOptions: { globals: globals.node },
  },
];
