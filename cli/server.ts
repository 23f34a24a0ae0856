// A static file server for this computer alone.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import sirv from "sirv";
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
  const sendFile = sirv(folder, {
    // Looks at the disk on each request, so a rebuild needs no restart.
    dev: true,
    etag: true,
    setHeaders(response, path) {
      response.setHeader("X-Content-Type-Options", "nosniff");
      // A gzipped trace must arrive as it is stored, as it does from other hosts.
      if (path.endsWith(".gz")) response.setHeader("Content-Encoding", "identity");
    },
  });
  const server = createServer((request, response) => {
    if (request.method !== "GET" && request.method !== "HEAD") {
      response.writeHead(405, { Allow: "GET, HEAD" }).end();
      return;
    }
    // The site needs no ranges, and sirv throws on a backward one.
    delete request.headers.range;
    sendFile(request, response);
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
