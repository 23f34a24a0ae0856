// Finding the build's tools, among stand-ins that are shell scripts.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";

describe.skipIf(process.platform === "win32")("the build's tools", () => {
  let folder;

  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), "offchip-"));
    vi.stubEnv("PATH", folder);
    vi.stubEnv("XDG_CACHE_HOME", folder);
    vi.resetModules();
  });

  afterEach(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });

  function program(place, name, body) {
    mkdirSync(place, { recursive: true });
    writeFileSync(join(place, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  }

  test("the core is shrunk without the wasm-opt on PATH", async () => {
    program(folder, "wasm-opt", "exit 1");
    // (func (export "f") (result i32) (i32.add (i32.const 2) (i32.const 3)))
    const hex = "0061736d01000000 0105016000017f 03020100 07050101660000 0a09010700410241036a0b";
    const before = Buffer.from(hex.replaceAll(" ", ""), "hex");
    const path = join(folder, "sum.wasm");
    writeFileSync(path, before);
    (await import("./wasm.js")).shrinkWasm(path);
    const after = readFileSync(path);
    expect(after.length).toBeLessThan(before.length);
    expect((await WebAssembly.instantiate(after)).instance.exports.f()).toBe(5);
  });

  test.each(["bin", "Library/bin"])("Rust is found in conda's %s", async (place) => {
    const rustc = `if [ "$1" = --version ]; then echo rustc 9.0.0; else echo ${folder}; fi`;
    const { CONDA_PREFIX, ensureRust } = await import("./rust.js");
    program(join(CONDA_PREFIX, place), "rustc", rustc);
    ensureRust();
    const { findOnPath } = await import("./process.js");
    expect(findOnPath("rustc")).toBe(join(CONDA_PREFIX, place, "rustc"));
  });
});
