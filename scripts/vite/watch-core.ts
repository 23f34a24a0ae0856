import { execFile } from "node:child_process";
import { sep } from "node:path";
import { promisify, stripVTControlCharacters } from "node:util";
import type { Plugin, ViteDevServer } from "vite";
import { fromRoot } from "../lib/paths.js";
import { WASM_INPUTS } from "../lib/wasm.js";

const INPUTS = WASM_INPUTS.map(fromRoot);

/** Recompiles the core when its Rust changes, then reloads the page or shows the error on it. */
export function watchCore(): Plugin {
  return {
    name: "offchip:watch-core",
    apply: "serve",
    configureServer(server) {
      let builds = Promise.resolve();
      let queued = false;
      server.watcher.add(INPUTS).on("all", (_, path) => {
        if (queued || !INPUTS.some((input) => `${path}${sep}`.startsWith(`${input}${sep}`))) return;
        queued = true;
        builds = builds.then(() => {
          queued = false;
          return rebuild(server);
        });
      });
    },
  };
}

async function rebuild({ config, ws }: ViteDevServer): Promise<void> {
  try {
    const task = [fromRoot("scripts/task.js"), "wasm:quick"];
    const { stderr } = await promisify(execFile)(process.execPath, task);
    // The task is silent when the core was up to date.
    if (!stderr) return;
    config.logger.info("core rebuilt", { timestamp: true });
    ws.send({ type: "full-reload" });
  } catch (error) {
    const message = stripVTControlCharacters(String(error));
    config.logger.error(message);
    ws.send({ type: "error", err: { message, stack: "" } });
  }
}
