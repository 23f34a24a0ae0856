import Papa from "papaparse";
import { expect, test } from "vitest";
import { type GradeOptions, gradeSheet, marksCsv } from "./gradebook.ts";
import { markLink, ownerOf } from "./mark.ts";
import { decodeSheet } from "./sheet.ts";
import { bundled, core, solvedLink } from "./testing/students.ts";
import { sumOfPoints } from "./variant.ts";

const bank = bundled("bank");
const [ADA, ZOE] = ["ada", "zoë"].map((id) => solvedLink(bank, id));
const EMPTY = solvedLink(bank, "ada", { attempts: new Map() });
const marker = {
  ownerOf: async (link: string) => ownerOf(core, link),
  markLink: async (id: string, link: string) => markLink(core, bank, id, link),
};

async function points(sheet: string | Buffer, options?: GradeOptions) {
  const { entries } = await gradeSheet(decodeSheet(Buffer.from(sheet)), marker, options);
  return entries.map(({ id, tasks }) => `${id} ${sumOfPoints(tasks)}`);
}

const PLAIN = `id,link\nada,${ADA}\nzoë,${ZOE}\n`;
const wrapped = (wrap: (link: string) => string, delimiter = ",") =>
  Papa.unparse(
    [
      ["id", "link"],
      ["ada", wrap(ADA)],
      ["zoë", wrap(ZOE)],
    ],
    { delimiter },
  );
const anchor = (link: string) =>
  `<p><a href="${link.replaceAll("&", "&amp;")}">${link.slice(0, 70)}…</a></p>`;
const redirect = (link: string) =>
  `https://example.net/?url=${encodeURIComponent(link)}&data=05%7C`;

test.each<[string, string | Buffer]>([
  ["plain", PLAIN],
  ["a byte order mark and CRLF", `\ufeff${PLAIN.replaceAll("\n", "\r\n")}`],
  ["UTF-16 with tabs", Buffer.from(`\ufeff${PLAIN.replaceAll(",", "\t")}`, "utf16le")],
  ["Windows-1252", Buffer.from(PLAIN, "latin1")],
  ["a stated separator", `sep=;\n${PLAIN.replaceAll(",", ";")}`],
  ["no header", `${ADA},ada\n${ZOE},zoë`],
  ["titles and blank rows", `Security, week 1\nCourse id:,CS101\n,\n${PLAIN}\n,\n`],
  ["semicolons and commas in names", `Name;Kennung;Abgabe\nL, Ada;ada;${ADA}\nM, Zoë;zoë;${ZOE}`],
  [
    "several kinds of id",
    `ID,SIS Login ID,Email,Response 1\n,,,Points Possible\n7,ada,a@x,${ADA}\n8,zoë,z@x,${ZOE}`,
  ],
  ["HTML", wrapped(anchor)],
  ["HTML among semicolons", wrapped(anchor, ";")],
  ["two redirectors", wrapped((link) => redirect(redirect(link)))],
  [
    "Proofpoint",
    wrapped(
      (link) =>
        `https://example.net/v2/url?u=${link.replace(/[^a-z\d/.]/gi, (c) => `-${c.charCodeAt(0).toString(16)}`).replaceAll("/", "_")}&d=1`,
    ),
  ],
  [
    "a sentence, wrapped by mail",
    wrapped((link) => `Here it is: ${link.replace(/.{76}/g, "$&\n")}. Thanks`),
  ],
  ["a formula", wrapped((link) => `=HYPERLINK("${link}","mine")`)],
])("a sheet with %s gives the same marks", async (_, sheet) => {
  expect(await points(sheet)).toEqual(["ada 10", "zoë 10"]);
});

test("ids whose letters are lost stay apart, and a file that is not text is named", async () => {
  const sheet = Buffer.from(`id,link\nada,${ADA}\nmüller,\nmöller,\n`, "latin1");
  expect(await points(sheet)).toEqual(["ada 10", "m\ufffdller 0", "m\ufffdller 0"]);
  expect(() => decodeSheet(Buffer.from(PLAIN, "utf16le"))).toThrow(/byte-order mark/);
});

test("bad rows spoil no other", async () => {
  const sheet = `id,link\nabsent,\nquote,"oops\nada,${ADA}\nthief,${ADA}\nshort\nhuge,${"%25".repeat(1e6)}hand\n,${ZOE}\n"zoë","${ZOE}"`;
  expect(await points(sheet)).toEqual([
    "absent 0",
    "quote 0",
    "ada 10",
    "thief 0",
    "short 0",
    "huge 0",
    " 0",
    "zoë 10",
  ]);
});

test("a fault costs one row", async () => {
  const failing = {
    ...marker,
    markLink: (id: string, link: string) =>
      id === "ada" ? Promise.reject(new Error("trap")) : marker.markLink(id, link),
  };
  const { entries } = await gradeSheet(PLAIN, failing);
  expect(entries.map(({ status }) => status)).toEqual(["fault", "marked"]);
});

test("of an id's links one counts, and junk under that id displaces none", async () => {
  const sheet = `id,link\nada,${ADA}\nADA,${EMPTY}\nada,junk\n`;
  expect(await points(sheet)).toEqual(["ADA 0"]);
  expect(await points(sheet, { keep: "first" })).toEqual(["ada 10"]);
  expect(await points(sheet, { keep: "best" })).toEqual(["ada 10"]);
});

test("unclear columns are asked for, and can be named", async () => {
  const twoIds = `login,typed id,link\nada,ada,${ADA}\nzoë,zoë,${ZOE}\nthief,ada,${ADA}`;
  await expect(points(twoIds)).rejects.toThrow(/--id-column.*1 \(`login`\), 2 \(`typed id`\)/);
  expect(await points(twoIds, { idColumn: "LOGIN" })).toEqual(["ada 10", "zoë 10", "thief 0"]);
  const twoLinks = `id,draft,final\nada,${EMPTY},${ADA}`;
  await expect(points(twoLinks)).rejects.toThrow(/--link-column/);
  expect(await points(twoLinks, { linkColumn: "3" })).toEqual(["ada 10"]);
  await expect(points(PLAIN, { idColumn: "name" })).rejects.toThrow(/no column `name`/);
  await expect(points("")).rejects.toThrow(/no table/);
  await expect(points("PK\x03\x04\x14\0")).rejects.toThrow(/as CSV/);
});

test("no cell of the marks is a formula", async () => {
  const { entries } = await gradeSheet(`${PLAIN}=1+1,@SUM(A1)\n"-2,x",\n`, marker);
  const cells = Papa.parse<string[]>(marksCsv(bank, entries).trim()).data;
  expect(cells.map(([id]) => id)).toEqual(["id", "ada", "zoë", "'=1+1", "'-2,x"]);
  expect(cells.flat().filter((cell) => /^[=+\-@]/.test(cell))).toEqual([]);
});
