// Small inputs that stand for huge ones. The command gets a small heap, so that one which is not
// refused in time fails here.
import { deflateSync, gzipSync } from "node:zlib";
import { beforeAll, expect, test, vi } from "vitest";
import { file, offchip, scenarioText } from "./testing/offchip.ts";

beforeAll(() => {
  vi.stubEnv("NODE_OPTIONS", "--max-old-space-size=128");
});

const bomb = deflateSync(Buffer.alloc(64 << 20, " ")).toString("base64url");
const gibibytes = (name: string, line: string) =>
  file(name, Buffer.concat(Array(4096).fill(gzipSync(Buffer.alloc(1 << 20, line)))));

test.each([
  ["scenario limit of 1 MiB", ["run", `#/workbench?s=${bomb}`]],
  ["scenario limit of 1 MiB", ["sweep", `#/studies?s=${bomb}`]],
  ["scenario limit of 1 MiB", ["grade", `#/homework/shared?s=${bomb}`]],
  ["limit of 1 MiB", ["run", file("long.toml", scenarioText("#".repeat(1 << 20)))]],
  ["trace line limit", ["trace", gibibytes("line.gz", "7")]],
  ["without a record", ["trace", gibibytes("comments.gz", `${"#".repeat(255)}\n`)]],
  ["limit of 64 MiB", ["grade", "bank", file("long.csv", Buffer.alloc((64 << 20) + 1, "x"))]],
])("%s is named (%#)", (limit, args) => {
  const { status, stderr } = offchip(...args);
  expect(stderr).toContain(limit);
  expect(status).toBe(2);
});

test("one long line does not widen the whole report", () => {
  const script = `read${" ".repeat(900_000)}0\n${"read 0\n".repeat(1000)}`;
  const { status, stdout } = offchip("run", file("wide.toml", scenarioText(script)));
  expect(stdout.length).toBeLessThan(2e6);
  expect(status).toBe(0);
});

test("a sweep writes and prints more than its heap holds", () => {
  vi.stubEnv("NODE_OPTIONS", "--max-old-space-size=48");
  const values = Array.from({ length: 60 }, (_, n) => `{ label = "${"x".repeat(n)}é" }`);
  const study = `format = 1\ntitle = "Rows"\nseeds = 100\nscript = "disk write 1 \\"a\\"\\ncrash\\nrecover"
baseline = { memory.protection = "none" }\naxis = { name = "a", values = [${values.join()}] }`;
  const { status, stdout } = offchip("sweep", file("rows.toml", study), "--json", "--jobs", "1");
  vi.stubEnv("NODE_OPTIONS", "--max-old-space-size=128");
  expect(status).toBe(0);
  expect(stdout.length).toBeGreaterThan(48 << 20);
  const { points } = JSON.parse(stdout);
  expect(points).toHaveLength(6000);
  expect(points[5999]).toMatchObject({
    at: { a: `${"x".repeat(59)}é` },
    seed: "100",
    status: "ok",
  });
});
