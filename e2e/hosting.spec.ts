import { expect, test } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { serveFolder } from "../cli/server.ts";

const LINK = ["dist/node/offchip.js", "link", "lessons/tree-stops-rollback", "--step=20"];

test("under a sub-path, a link from the command opens with no outside request", async ({
  page,
  context,
  baseURL,
}) => {
  const server = await serveFolder("dist", 0);
  const base = `http://127.0.0.1:${server.address().port}/site/`;
  const requests = [];
  const errors = [];
  context.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  try {
    await page.goto(String(execFileSync(process.execPath, [...LINK, `--base=${base}`])).trim());
    await expect(page.getByText(/Step 20 of \d+/)).toBeVisible();
    expect(requests.filter((url) => url.endsWith(".wasm"))).not.toEqual([]);
    expect(requests.filter((url) => !url.startsWith(base))).toEqual([]);
    expect(errors).toEqual([]);

    // The suite's other server stands in for another host.
    const attempt = page.evaluate((url) => fetch(url, { mode: "no-cors" }), baseURL);
    await expect(attempt).rejects.toThrow();
    await expect.poll(() => errors.join()).toContain("Content Security Policy");
  } finally {
    server.closeAllConnections();
    server.close();
  }
});
