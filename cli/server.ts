// A static file server for this computer alone.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { inputError } from "../web/src/client/problem.ts";

const LOOPBACK = "127.0.0.1";
export const DEFAULT_PORT = 4173;

const LISTEN_ERRORS: Record<string, string> = {
  EADDRINUSE: "is in use by another program",
  EACCES: "needs privileges that you lack",
};

export function localAddress(port: number): string {
  return `http://${LOOPBACK}:${port}/`;
}

export async function serveFolder(folder: string, port: number): Promise<Server> {
  // Loaded here, so that the other commands do not wait for their table of file types.
  const { default: compression } = await import("compression");
  const { default: serveStatic } = await import("serve-static");
  const sendFile = serveStatic(folder, { acceptRanges: false });
  // Its declarations ask for Express, but it needs only Node's own request and response.
  const compress = compression() as typeof sendFile;
  const server = createServer((request, response) => {
    response.setHeader("X-Content-Type-Options", "nosniff");
    if (request.method !== "GET" && request.method !== "HEAD") {
      response.writeHead(405, { Allow: "GET, HEAD" }).end();
      return;
    }
    compress(request, response, () =>
      sendFile(request, response, (error) => {
        if (response.headersSent) response.destroy();
        else response.writeHead(error ? 500 : 404).end();
      }),
    );
  });
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    const reason = LISTEN_ERRORS[(error as NodeJS.ErrnoException).code ?? ""];
    if (!reason) throw error;
    throw inputError(
      `Port ${port} ${reason}.`,
      "Choose another with --port N, or any free one with --port 0.",
    );
  }
  return server;
}
