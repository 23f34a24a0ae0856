import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const TESTS = ["**/*.test.{ts,tsx}", "**/testing/**", "e2e/**"];

/** Forbids the source in `files` to import what matches `regex`. */
function layer(files, regex, message) {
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

  layer(
    ["web/src/client/**"],
    "^(react|zustand|d3|node:)|^(\\.\\./)+(worker|stage|pages|state|ui|cli)/",
    "The client runs in the page, the worker and Node, and imports nothing above it.",
  ),
  {
    files: ["web/src/client/**"],
    rules: {
      "no-restricted-globals": [
        "error",
        ...["window", "document", "location", "history", "navigator", "localStorage", "process"],
      ],
    },
  },
  layer(
    ["web/src/worker/**"],
    "^react|^(\\.\\./)+(stage|pages)/",
    "The worker wraps the client and draws nothing.",
  ),
  layer(["web/src/stage/**"], "^(\\.\\./)+pages/", "Imports go one way: pages, stage, client."),
  layer(
    ["cli/**", "bench/**"],
    "web/src/(?!client/|charts/svg)",
    "Of the web code, Node uses only the client and the SVG export.",
  ),
);
