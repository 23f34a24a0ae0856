// The site. `vite.node.config.ts` builds what runs on Node.
import react from "@vitejs/plugin-react";
import { realpathSync } from "node:fs";
import { defineConfig } from "vite";
import { fromRoot } from "./scripts/lib/paths.js";
import { offline } from "./scripts/vite/offline.ts";
import { securityPolicy } from "./scripts/vite/security-policy.ts";
import { watchCore } from "./scripts/vite/watch-core.ts";

export default defineConfig({
  root: fromRoot("web"),
  publicDir: fromRoot("public"),
  cacheDir: fromRoot(".cache/vite"),
  // Relative addresses let the site live under any sub-path.
  base: "./",
  plugins: [react(), securityPolicy(), offline(), watchCore()],
  worker: {
    format: "es",
    // What later chunks share stays out of the entry, which some browsers would run again on import.
    rolldownOptions: {
      output: { codeSplitting: { groups: [{ name: "refusals", test: /client.problem/ }] } },
    },
  },
  server: {
    host: "127.0.0.1",
    fs: { allow: [fromRoot("."), realpathSync(fromRoot("node_modules"))] },
  },
  preview: { host: "127.0.0.1" },
  build: {
    outDir: fromRoot("dist/site"),
    // The oldest browsers, which public/browser-check.js and the README name too.
    target: ["chrome111", "edge111", "firefox121", "safari16.4", "ios16.4"],
    emptyOutDir: true,
    reportCompressedSize: false,
    license: { fileName: "licenses.md" },
  },
});
