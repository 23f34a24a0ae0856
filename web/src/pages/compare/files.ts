import { COMPARE, formatLink } from "../../client/link.ts";
import { decodeText } from "../../client/text.ts";
import { desk } from "../../sweep/desk.ts";
import { takeFiles, useOffers } from "../../traces/offer.ts";
import { bytesOf } from "../../ui/files.ts";

/** The core's limit is 1 MiB of text, which UTF-16 doubles. */
const LARGEST_MIB = 3;
/** The bundled comparison on which a trace starts when none is open. */
const FOR_A_TRACE = `${COMPARE}/cost`;

async function openComparison(file: File): Promise<void> {
  const text = decodeText(await bytesOf(file, LARGEST_MIB, "Choose a comparison's .toml file."));
  const packed = await desk.call(async (core) => (await core.parseStudy(text), core.pack(text)));
  location.assign(formatLink({ page: COMPARE, packed }));
}

export async function dropFiles(files: File[], isOpen: () => boolean): Promise<void> {
  await takeFiles(files, openComparison);
  if (!isOpen() && useOffers.getState().waiting.length > 0)
    location.assign(formatLink({ page: FOR_A_TRACE }));
}
