import type { Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

/** Builds the service worker, with the list of every file in the site. */
export function offline(): Plugin[] {
  return VitePWA({
    strategies: "injectManifest",
    srcDir: "src/offline",
    filename: "service-worker.ts",
    // The page registers it once its first step is on screen.
    injectRegister: false,
    manifest: false,
    integration: {
      configureCustomSWViteBuild(config) {
        config.logLevel = "warn";
      },
    },
    injectManifest: {
      globPatterns: ["**/*"],
      globIgnores: ["licenses.md"],
      maximumFileSizeToCacheInBytes: 64 * 2 ** 20,
      rollupFormat: "iife",
    },
  });
}
