import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import { dirname, join, relative, resolve, sep } from "node:path";
import typescript from "typescript-eslint";

const TESTS = ["**/*.test.{ts,tsx}", "**/testing/**", "e2e/**"];

/** The folders of web/src, as in docs/architecture.md. Each imports only from the rows below its own. */
const LAYERS = [
  ["app"],
  ["pages"],
  ["header", "workspace", "sweep", "matrix"],
  ["present"],
  ["player"],
  ["session", "stage", "charts", "course"],
  ["traces", "offline", "saved"],
  ["ui"],
  ["worker"],
  ["client", "bundled", "styles"],
];

const SOURCE = join(import.meta.dirname, "web/src");

/** A file's folder, which for a page is its own, and that folder's row. */
function placeOf(path) {
  const [top, page] = relative(SOURCE, path).split(sep);
  const row = top === "main.tsx" ? -1 : LAYERS.findIndex((folders) => folders.includes(top));
  return { top, row, folder: top === "pages" ? `pages/${page}` : top };
}

/** Unlike `no-restricted-imports`, this resolves paths and sees `import()` too. */
const layers = {
  meta: { type: "problem" },
  create(context) {
    const from = placeOf(context.filename);
    const check = ({ source: node }) => {
      if (typeof node?.value !== "string" || !node.value.startsWith(".")) return;
      const path = resolve(dirname(context.filename), node.value);
      const to = placeOf(path);
      // Outside web/src lie data, the core and the command, which is built on the client.
      const isAllowed =
        to.top === ".."
          ? !/^(cli|bench|e2e|scripts)\b/.test(relative(import.meta.dirname, path))
          : to.folder === from.folder || to.row > from.row;
      if (!isAllowed)
        context.report({ node, message: `${from.folder} may not import this: see LAYERS.` });
    };
    return {
      Program(node) {
        if (from.row >= 0 || from.top === "main.tsx") return;
        context.report({ node, message: `Give ${from.top} a row in LAYERS.` });
      },
      "ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration": check,
    };
  },
};

/** Forbids the source in `files` to import what matches `regex`. */
function forbid(files, regex, message) {
  const rules = { "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] };
  return { files, ignores: TESTS, rules };
}

export default defineConfig(
  globalIgnores([
    ".cache",
    "dist",
    "core-wasm",
    "web/src/client/protocol",
    "test-results",
    "playwright-report",
  ]),
  js.configs.recommended,
  typescript.configs.strict,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
  { files: ["**/*.js"], languageOptions: { globals: globals.node } },
  { files: ["public/**/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: TESTS,
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  { files: TESTS, rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
  { files: ["web/src/**/*.{ts,tsx}"], extends: [reactHooks.configs.flat.recommended] },

  {
    files: ["web/src/**/*.{ts,tsx}"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            ":matches(Identifier, JSXIdentifier)[name=/^(dangerouslySetInner|inner|outer|insertAdjacent)HTML$/]",
          message: "What users write stays text: build elements, and never markup.",
        },
      ],
    },
  },
  {
    files: ["web/src/**/*.{ts,tsx}"],
    ignores: TESTS,
    plugins: { offchip: { rules: { layers } } },
    rules: { "offchip/layers": "error" },
  },
  forbid(
    ["web/src/client/**"],
    "^(react|zustand|d3|node:)",
    "The client runs in the page, the worker and Node.",
  ),
  {
    files: ["web/src/client/**"],
    ignores: TESTS,
    rules: {
      "no-restricted-globals": [
        "error",
        ...["window", "document", "location", "history", "navigator", "localStorage", "process"],
      ],
    },
  },
  forbid(["web/src/worker/**"], "^react", "The worker wraps the client and draws nothing."),
  forbid(
    ["cli/**", "bench/**"],
    "web/src/(?!client/|charts/(svg|png))",
    "Of the web code, Node uses only the client and the chart exports.",
  ),
);
