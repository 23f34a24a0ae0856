// Firefox and WebKit as a system installs them, which Playwright cannot drive.
import { expect } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { findOnPath } from "../scripts/lib/process.js";

export interface Tab {
  goto(address: string): Promise<unknown>;
  evaluate<Value>(action: () => Value): Promise<Value>;
  /** A real click, on what an XPath finds. */
  click(path: string): Promise<unknown>;
}

interface Engine {
  isInstalled: boolean;
  visit(site: URL, act: (tab: Tab) => Promise<void>): Promise<void>;
}

const FIREFOX = findOnPath("firefox-esr") ?? findOnPath("firefox");

const firefox: Engine = {
  isInstalled: Boolean(FIREFOX),
  async visit(site, act) {
    const { launch } = await import("puppeteer-core");
    const browser = await launch({
      browser: "firefox",
      executablePath: FIREFOX,
      defaultViewport: { width: 1280, height: 720 },
      // Firefox's own background requests end at the site's server, which refuses them.
      extraPrefsFirefox: {
        "network.proxy.type": 1,
        "network.proxy.http": site.hostname,
        "network.proxy.http_port": Number(site.port),
        "network.proxy.ssl": site.hostname,
        "network.proxy.ssl_port": Number(site.port),
        "network.proxy.allow_bypass": false,
        "network.proxy.failover_direct": false,
      },
    });
    try {
      const page = await browser.newPage();
      await act({
        goto: (address) => page.goto(address),
        evaluate: (action) => page.evaluate(action),
        click: (path) => page.click(`xpath/${path}`),
      });
    } finally {
      await browser.close();
    }
  },
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const webkit: Engine = {
  isInstalled: ["WebKitWebDriver", "xvfb-run", "xauth"].every(findOnPath),
  async visit(_, act) {
    const port = await freePort();
    async function send(method: string, path: string, body?: object) {
      const address = `http://127.0.0.1:${port}/${path}`;
      const response = await fetch(address, { method, body: JSON.stringify(body) });
      const { value } = await response.json();
      if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
      return value;
    }
    // In a group of its own, so that the display and the browser end with it.
    const driver = spawn("xvfb-run", ["-a", "WebKitWebDriver", `--port=${port}`], {
      detached: true,
      stdio: "ignore",
    });
    try {
      await expect(() => send("GET", "status")).toPass({ timeout: 30_000 });
      const { sessionId } = await send("POST", "session", { capabilities: {} });
      const post = (path: string, body = {}) => send("POST", `session/${sessionId}/${path}`, body);
      await act({
        goto: (url) => post("url", { url }),
        evaluate: (action) => post("execute/sync", { script: `return (${action})()`, args: [] }),
        async click(path) {
          const [id] = Object.values(await post("element", { using: "xpath", value: path }));
          await post(`element/${id}/click`);
        },
      });
      await send("DELETE", `session/${sessionId}`);
    } finally {
      process.kill(-driver.pid!);
    }
  },
};

export const ENGINES = { Firefox: firefox, WebKit: webkit };
