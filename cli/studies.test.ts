import { expect, test } from "vitest";
import { bundledNames } from "./bundled.ts";
import { offchipJson } from "./testing/offchip.ts";

test.for(bundledNames().filter((name) => name.startsWith("studies/")))(
  "%s runs at every point, and every axis matters",
  (name) => {
    const { points, notes } = offchipJson("sweep", name);
    expect(points.length).toBeGreaterThan(1);
    expect(points.filter(({ status, baseline }) => status !== "ok" || baseline?.reason)).toEqual(
      [],
    );
    expect(notes).toEqual([]);
  },
);
