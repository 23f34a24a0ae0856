// The trace that the user has picked and has yet to confirm. The dialog shows it.
import { create } from "zustand";
import type { TraceLine } from "../client/protocol/index.ts";
import { pickFile } from "../ui/files.ts";

export interface Offer {
  name: string;
  file: Blob;
  bundled?: true;
  /** The script line that asked for this file. */
  wantedBy?: TraceLine;
}

export const useOffer = create<{ offer: Offer | null; serial: number }>(() => ({
  offer: null,
  serial: 0,
}));

export function offerTrace(offer: Offer | null): void {
  useOffer.setState(({ serial }) => ({ offer, serial: serial + 1 }));
}

export function chooseTrace(wantedBy?: TraceLine): void {
  pickFile((file) => offerTrace({ name: file.name, file, wantedBy }));
}
