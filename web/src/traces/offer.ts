// The traces that the user has picked and has yet to confirm. The dialog shows them in turn.
import { create } from "zustand";
import type { TraceReference } from "../client/protocol/index.ts";
import { textOf } from "../client/text.ts";
import { pickFiles } from "../ui/files.ts";
import { tellRefusal } from "../ui/refusal.ts";

const UNOPENED = "This file could not be opened.";

export interface Offer {
  name: string;
  file: Blob;
  bundled?: true;
  /** The trace that this file was asked for as. */
  askedAs?: TraceReference;
}

interface Offers {
  waiting: Offer[];
  /** Counts the offers that have been answered. */
  serial: number;
  /** One that came with those that wait has been taken, and they must not displace it. */
  follows: boolean;
}

export const useOffers = create<Offers>(() => ({ waiting: [], serial: 0, follows: false }));

export function offerTraces(offers: Offer[]): void {
  useOffers.setState(({ waiting }) => ({ waiting: [...waiting, ...offers] }));
}

/** Goes on to the next offer. */
export function answerOffer(offer: Offer, taken: boolean): void {
  useOffers.setState((state) => {
    const [first, ...waiting] = state.waiting;
    if (first !== offer) return state;
    const follows = waiting.length > 0 && (taken || state.follows);
    return { waiting, serial: state.serial + 1, follows };
  });
}

export function offerFiles(files: File[], askedAs?: TraceReference): void {
  offerTraces(files.map((file) => ({ name: file.name, file, askedAs })));
}

export function chooseTraces(askedAs?: TraceReference): void {
  pickFiles((files) => offerFiles(files, files.length === 1 ? askedAs : undefined));
}

/** Whatever is not named or written like a scenario or a study is taken for a trace. */
export async function isDocument(file: File): Promise<boolean> {
  if (/\.(toml|svg|json)$/i.test(file.name)) return true;
  const head = await file
    .slice(0, 4096)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0));
  return /^\s*(format|title|preset|script)\s*=/m.test(textOf(new Uint8Array(head)));
}

/** Opens the documents among some files, and then offers the rest, which those may name. */
export async function takeFiles(files: File[], open: (file: File) => Promise<void>): Promise<void> {
  const traces: File[] = [];
  for (const file of files) {
    if (!(await isDocument(file))) traces.push(file);
    else await open(file).catch((error: unknown) => tellRefusal(UNOPENED, error, file.name));
  }
  offerFiles(traces);
}
