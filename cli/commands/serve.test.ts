import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { get } from "node:http";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { SITE } from "../package.ts";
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

const core = readdirSync(`${SITE}/assets`).find((name) => name.endsWith(".wasm"));

async function askForCore(encoding) {
  const headers = { "Accept-Encoding": encoding };
  return (await once(get(`${site}assets/${core}`, { headers }), "response"))[0];
}

test.each([
  ["gzip", gunzipSync],
  ["br", brotliDecompressSync],
])("the core is sent as %s", async (encoding, inflate) => {
  const response = await askForCore(encoding);
  expect(response.headers).toMatchObject({
    "content-encoding": encoding,
    "content-type": "application/wasm",
  });
  const sent = Buffer.concat(await response.toArray());
  const stored = readFileSync(`${SITE}/assets/${core}`);
  expect(sent.length).toBeLessThan(stored.length / 2);
  expect(inflate(sent).equals(stored)).toBe(true);
});

test.runIf(process.platform === "linux")("an aborted download leaves no file open", async () => {
  for (const encoding of ["identity", "gzip"])
    for (let count = 0; count < 10; count++) (await askForCore(encoding)).destroy();
  const folder = `/proc/${server.pid}/fd`;
  const open = () => readdirSync(folder).map((name) => readlinkSync(`${folder}/${name}`));
  await expect.poll(() => open().join(), { timeout: 30_000 }).not.toContain(core);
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
