import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  cacheDir: ".cache/vitest",
  test: {
    include:
      mode === "fuzz"
        ? ["web/src/**/*.fuzz.ts"]
        : ["{web/src,cli,bench,scripts,frozen}/**/*.test.{ts,tsx}"],
    // By default one core is left idle, which on two is half of them.
    maxWorkers: "100%",
    // A guard against hangs. Speed is measured by `npm run bench`.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
}));
