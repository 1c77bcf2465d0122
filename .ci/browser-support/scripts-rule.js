/**
 * An ESLint rule that refuses each built-in that a supported browser lacks. It asks TypeScript what
 * a name refers to, since the name alone does not say whose `at` or `close` is meant.
 *
 * Syntax is checked by `ecmaVersion` and `no-restricted-syntax`, in eslint.config.js.
 */

import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { feature, lackOf } from "./compat-data.js";

const OPTIONS = {
  allowJs: true,
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.NodeNext,
  types: [],
};

/**
 * The text of each script. One that is linted need not be what is on disk. All are listed from the
 * start, since each change to the list makes TypeScript start again.
 */
const texts = new Map(
  ts.sys
    .readDirectory(fileURLToPath(new URL("../../snake-server/web", import.meta.url)), [".js"])
    .map((path) => [resolve(path), ts.sys.readFile(path) ?? ""]),
);
const service = ts.createLanguageService({
  getCompilationSettings: () => OPTIONS,
  getScriptFileNames: () => [...texts.keys()],
  getScriptVersion: (path) => texts.get(resolve(path)) ?? "",
  getScriptSnapshot: (path) => {
    const text = texts.get(resolve(path)) ?? ts.sys.readFile(path);
    return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
  },
  getCurrentDirectory: ts.sys.getCurrentDirectory,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  fileExists: ts.sys.fileExists,
  readFile: ts.sys.readFile,
});

/** @type {import("eslint").Rule.RuleModule} */
export default {
  create: (context) => ({
    Program() {
      texts.set(context.filename, context.sourceCode.text);
      const program = service.getProgram();
      const file = program?.getSourceFile(context.filename);
      if (!program || !file) throw new Error(`TypeScript cannot read ${context.filename}`);
      /** @param {ts.Node} node */
      const visit = (node) => {
        const message = lackIn(node, program);
        const loc = message && context.sourceCode.getLocFromIndex(node.getStart(file));
        if (message && loc) context.report({ loc, message });
        ts.forEachChild(node, visit);
      };
      visit(file);
    },
  }),
};

/**
 * @param {ts.Node} node
 * @param {ts.Program} program
 */
function lackIn(node, program) {
  const checker = program.getTypeChecker();
  const { parent } = node;
  if (ts.isStringLiteral(node) && ts.isCallExpression(parent) && parent.arguments[0] === node) {
    const makesElement = /^h$|\.createElement$/.test(parent.expression.getText());
    return makesElement && lackOf(`<${node.text}>`, feature("html", "elements", node.text));
  }
  if (!ts.isIdentifier(node)) return undefined;
  const isDestructured = ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent);
  const object = ts.isPropertyAccessExpression(parent) && parent.name === node && parent.expression;
  const holder = isDestructured ? parent.parent : object;
  const type = holder ? checker.getTypeAtLocation(holder).getNonNullableType() : undefined;
  const symbol = isDestructured ? type?.getProperty(node.text) : checker.getSymbolAtLocation(node);
  const declaration = symbol?.declarations?.[0];
  if (!declaration || !program.isSourceFileDefaultLibrary(declaration.getSourceFile())) {
    return undefined;
  }
  const found = candidatePaths(node.text, declaration, type).find((path) => feature(...path));
  return (
    found &&
    lackOf(found.join(".").replace(/^api\.|^javascript\.builtins\./, ""), feature(...found))
  );
}

/**
 * The places where MDN may list a built-in.
 * @param {string} name
 * @param {ts.Declaration} declaration
 * @param {ts.Type | undefined} type That of the object whose property it is.
 */
function candidatePaths(name, declaration, type) {
  const owner = ts.findAncestor(
    declaration.parent,
    (node) =>
      ts.isInterfaceDeclaration(node) ||
      ts.isVariableDeclaration(node) ||
      ts.isModuleDeclaration(node),
  );
  const ownerName = owner && ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (owner));
  // MDN lists a mixin's members under each interface that has them.
  const owners = ownerName ? [ownerName.getText(), ...typeAndBaseNames(type)] : [];
  const memberPaths = owners
    .map((owner) => owner.replace(/^Readonly|Constructor$/, ""))
    .flatMap((owner) => [
      ["javascript", "builtins", owner, name],
      ["javascript", "builtins", "Intl", owner, name],
      ["api", owner, name],
      ["api", owner, `${name}_static`],
    ]);
  const globalPaths = [
    ["javascript", "builtins", name],
    ["api", name],
    ["api", "Window", name],
  ];
  return owners.length === 0 || owners.some((owner) => owner.startsWith("Window"))
    ? [...memberPaths, ...globalPaths]
    : memberPaths;
}

/**
 * @param {ts.Type | undefined} type
 * @returns {string[]}
 */
function typeAndBaseNames(type) {
  if (!type) return [];
  const related = type.isUnionOrIntersection() ? type.types : (type.getBaseTypes() ?? []);
  return [type.getSymbol()?.name ?? "", ...related.flatMap(typeAndBaseNames)];
}
