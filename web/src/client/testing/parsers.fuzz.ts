// `npm run fuzz -- client`. Any input must be read or refused: nothing else may be thrown.
import { expect, test } from "vitest";
import { frozenInputs, readFrozen } from "../../../../frozen/testing/folder.ts";
import { readAssignment } from "../homework/check.ts";
import { gradeSheet, marksCsv } from "../homework/gradebook.ts";
import { HAND_IN } from "../homework/handin.ts";
import { markLink, ownerOf, unmarked } from "../homework/mark.ts";
import { decodeSheet } from "../homework/sheet.ts";
import { bundled, core } from "../homework/testing/students.ts";
import { formatLink, parseLink } from "../link.ts";
import { InputError } from "../problem.ts";
import { chartData } from "../study/chart.ts";
import { planStudy } from "../study/plan.ts";
import { mutator } from "./mutate.ts";

const SEED = Number(process.env.OFFCHIP_FUZZ_SEED ?? 1);
const SECONDS_EACH = Number(process.env.OFFCHIP_FUZZ_SECONDS) / 5;
const TOKENS = [
  ..."\"',;\t|\n\r\0 #?&=%/:.-{}[]\\\ufeff\ud800",
  ...[
    "%25",
    "%E0",
    "&amp;",
    "&#",
    "<br>",
    "sep=",
    "n=",
    "&s=",
    "step=",
    "at=",
    "sel=",
    `/${HAND_IN}`,
  ],
  ...["__proto__", "constructor", "null", "0", "1e308", "9007199254740993", " to ", " step "],
];

const bank = bundled("bank");
const { metrics } = core.catalog();
const texts = (folder: string) => frozenInputs(folder).map(readFrozen);

function fuzz(name: string, samples: string[], read: (text: string) => unknown) {
  test(name, { timeout: 0 }, async () => {
    const next = mutator(SEED, samples, TOKENS);
    const counts = { read: 0, refused: 0 };
    const faults = new Map<string, string>();
    for (const end = Date.now() + SECONDS_EACH * 1000; Date.now() < end;) {
      const text = next();
      try {
        await read(text);
        counts.read++;
      } catch (error) {
        if (error instanceof InputError) counts.refused++;
        else faults.set(String(error).slice(0, 50), `${error.stack}\n${JSON.stringify(text)}`);
      }
    }
    console.log(name, counts);
    expect([...faults.values()]).toEqual([]);
    expect(counts.read).toBeGreaterThan(0);
  });
}

const shortLinks = texts("links").map((link) => link.replace(/n=\d+(.*s=\w{3}).*/, "n=3$1"));

fuzz("links", shortLinks, (text) => {
  const link = parseLink(text);
  expect(parseLink(formatLink(link))).toEqual(link);
});

const sheet = readFrozen("files/answers.csv");
const shortSheet = sheet.replace(/n=\d+&s=[\w-]+/g, "n=1&s=A");

fuzz("sheets", [sheet, shortSheet, shortSheet.replaceAll(",", ";")], async (text) => {
  const bytes = Buffer.from(text, (["utf8", "utf16le", "latin1"] as const)[text.length % 3]);
  const { entries } = await gradeSheet(decodeSheet(bytes), {
    ownerOf: async (link) => ownerOf(core, link),
    markLink: async () => unmarked("marked", ""),
  });
  marksCsv(bank, entries);
});

// A checksum guards the packed text, so what is inside has to be changed before it is packed.
const handIn = core.unpack(parseLink(readFrozen("links/homework-hand-in.txt")).packed!);

fuzz("hand-ins", [handIn], (text) =>
  markLink(core, bank, "42", formatLink({ page: HAND_IN, packed: core.pack(text) })),
);

fuzz("assignments", texts("assignments"), (text) => readAssignment(core, text));

fuzz("studies", texts("studies"), (text) => {
  const { study } = core.parseStudy(text);
  chartData({ study, plan: planStudy(core, study), metrics, results: new Map() });
});
