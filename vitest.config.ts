import { defineConfig } from "vitest/config";

export default defineConfig({
  cacheDir: ".cache/vitest",
  test: {
    include: ["{web/src,cli,bench,scripts,frozen}/**/*.test.{ts,tsx}"],
    // A guard against hangs. Speed is measured by `npm run bench`.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
