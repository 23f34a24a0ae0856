import { spawn } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { serveFolder } from "../server.ts";
import { COMMAND, file, FOLDER, offchip } from "../testing/offchip.ts";

let server;
let site;

beforeAll(async () => {
  server = spawn(process.execPath, [COMMAND, "serve", "--port", "0"], { cwd: FOLDER });
  const [announcement] = await once(server.stdout, "data");
  site = new URL(/http:\S+/.exec(String(announcement))![0]);
});

afterAll(() => server.kill());

test("serves the page, with its security policy, from any folder", async () => {
  const response = await fetch(site);
  expect(response.headers.get("content-type")).toContain("text/html");
  expect(await response.text()).toMatch(/Content-Security-Policy.*default-src/);
});

test.each([
  "/../../package.json",
  "/%2e%2e/node/offchip.js",
  "/..%2fnode/offchip.js",
  "/%E0",
  "/%00",
])("%s is not found", async (path) => {
  const [response] = await once(get({ host: site.hostname, port: site.port, path }), "response");
  response.resume();
  expect(response.statusCode).toBe(404);
});

test("a backward range does not stop the server", async () => {
  expect((await fetch(site, { headers: { Range: "bytes=9-2" } })).status).toBe(200);
});

test("a port that is taken gets a message and a fix", () => {
  const { status, stderr } = offchip("serve", "--port", site.port);
  expect(stderr).toMatch(new RegExp(`^Port ${site.port} is in use.*\n  Fix: .*--port`));
  expect(status).toBe(2);
});

test("listens on loopback alone, and sends a gzipped file as it is stored", async () => {
  const bytes = Buffer.from([0x1f, 0x8b, 1, 2, 3]);
  const name = file("trace.gz", bytes);
  const other = await serveFolder(FOLDER, 0);
  try {
    const { address, port } = other.address();
    expect(address).toBe("127.0.0.1");
    const response = await fetch(`http://${address}:${port}/${name}`);
    expect(Buffer.from(await response.arrayBuffer())).toEqual(bytes);
  } finally {
    other.close();
  }
});
