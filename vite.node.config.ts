// What runs on Node, bundled so that the package has no dependencies: the command and the library,
// or with `--mode bench` the benchmarks.
import { defineConfig } from "vite";

const PRODUCT = {
  outDir: "dist/node",
  input: {
    offchip: "cli/main.ts",
    index: "cli/library.ts",
    "study-worker": "cli/study/worker.ts",
    "grade-worker": "cli/homework/worker.ts",
  },
};
const BENCH = { outDir: ".cache/bench", input: { bench: "bench/main.ts" } };

export default defineConfig(({ mode }) => {
  const { outDir, input } = mode === "bench" ? BENCH : PRODUCT;
  return {
    publicDir: false,
    cacheDir: ".cache/vite-node",
    ssr: { noExternal: true, external: ["@playwright/test"] },
    build: {
      ssr: true,
      target: "node20",
      outDir,
      license: { fileName: "licenses.md" },
      rolldownOptions: { input, output: { chunkFileNames: "[name]-[hash].js" } },
    },
  };
});
