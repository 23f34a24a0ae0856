import { existsSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { inputError } from "../../web/src/client/problem.ts";
import { defineCommand, EXIT, wholeNumber } from "../command.ts";
import { print } from "../output.ts";
import { SITE } from "../package.ts";
import { DEFAULT_PORT, localAddress, serveFolder } from "../server.ts";

export const serve = defineCommand({
  name: "serve",
  summary: "Serve the page to this computer",
  operands: {},
  options: { port: { value: "N", help: `The port (default ${DEFAULT_PORT}; 0 for any free one)` } },
  async run(_, options) {
    const port = options.port ? wholeNumber("--port", options.port, 65535) : DEFAULT_PORT;
    if (!existsSync(join(SITE, "index.html"))) {
      throw inputError(`There is no site in ${SITE}.`, 'Run "npm run build" first.');
    }
    const server = await serveFolder(SITE, port);
    const address = localAddress((server.address() as AddressInfo).port);
    print(`Offchip is at ${address} (Ctrl+C stops it)`);
    return EXIT.ok;
  },
});
