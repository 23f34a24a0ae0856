// Generated traces, in formats that other simulators read too. They are the same on every run.
import { randomLcg } from "d3";

const LINE_BYTES = 64;
const PAGE_SECTORS = 16;

export type MemoryPattern = "streams" | "random";

/**
 * A USIMM trace of last-level misses, 30% of them writes. Requests take turns over the four
 * quarters of 1 GiB, so that a simulator of four cores can give a quarter to each.
 */
export function memoryTrace(pattern: MemoryPattern, requests: number): string {
  const random = randomLcg(1);
  const quarter = 2 ** 28 / LINE_BYTES;
  return lines(requests, (number) => {
    const within = pattern === "streams" ? number >> 2 : Math.floor(random() * quarter);
    const address = (((number % 4) * quarter + within) * LINE_BYTES).toString(16);
    return random() < 0.3 ? `9 W 0x${address}` : `9 R 0x${address} 0x0`;
  });
}

/** A DRAMsim3 trace: a request every `gap` cycles, in order or at random in 8 GiB, 30% writes. */
export function dramTrace(pattern: MemoryPattern, gap: number, requests: number): string {
  const random = randomLcg(1);
  return lines(requests, (number) => {
    const line = pattern === "streams" ? number : Math.floor(random() * 2 ** 27);
    return `0x${(line * LINE_BYTES).toString(16)} ${random() < 0.3 ? "WRITE" : "READ"} ${number * gap}`;
  });
}

/** An MQSim trace: 8 KiB requests at random within 64 GiB, 40% writes, 20,000 a second. */
export function blockTrace(requests: number): string {
  const random = randomLcg(1);
  return lines(requests, (number) => {
    const sector = Math.floor(random() * 2 ** 23) * PAGE_SECTORS;
    return `${(number + 1) * 50_000} 0 ${sector} ${PAGE_SECTORS} ${random() < 0.4 ? 0 : 1}`;
  });
}

function lines(count: number, line: (number: number) => string): string {
  return Array.from({ length: count }, (_, number) => `${line(number)}\n`).join("");
}
