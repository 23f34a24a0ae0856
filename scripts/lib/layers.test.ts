import { expect, test } from "vitest";
import { wrongImports } from "./layers.js";

test("an engine may use the foundations, but neither the attacker nor its neighbours", () => {
  const text = "use crate::kernel::Time;\nuse crate::{attacker::{Aim, cache}, crypto, drive};";
  expect(wrongImports("memory/device.rs", text)).toEqual([
    "memory/device.rs: memory must not use attacker",
    "memory/device.rs: memory must not use drive",
  ]);
});

test("a new module must be given a layer", () => {
  expect(wrongImports("gpu.rs", "")).toEqual([expect.stringContaining('add "gpu"')]);
});
