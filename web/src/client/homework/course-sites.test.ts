// Sheets in the shapes that course sites export.
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { readDate } from "./dates.ts";
import { gradeQuiz, right, wrong } from "./testing/quiz.ts";

async function marks(...args: Parameters<typeof gradeQuiz>) {
  const { entries } = await gradeQuiz(...args);
  return entries.map(({ id, status, tasks }) => `${id} ${tasks[0]?.points ?? status}`);
}
const warnings = async (sheet: string) => (await gradeQuiz(sheet)).warnings;

describe("the last link is the one that the sheet says is last", () => {
  const sheet = (heading: string, late: string, early: string) => [
    ["id", heading, "link"],
    ["31", late, right("31")],
    ["31", early, wrong("31")],
  ];

  test.each([
    ["attempt", "10", "9"],
    ["Attempt #", "Attempt 10", "Attempt 9"],
    ["timemodified", "1775120400", "1774861200"],
    ["Aikaleima", "2.3.2027 klo 13.00.00", "2.3.2027 klo 9.30.00"],
    ["submitted", "2027-05-01 08:00:00 UTC", "2027-04-30 23:00:00 UTC"],
    ["Timestamp", "2027/05/01 1:00:00 PM GMT+2", "2027/05/01 12:30:00 PM GMT+2"],
    ["Timestamp", "5/1/2027 10:00:00", "4/30/2027 9:00:00"],
    ["Timestamp", "01/05/2027 10:00:00", "30/04/2027 09:00:00"],
    ["Timestamp", "5/1/2027 10:00:00", "5/1/2027 9:00:00"],
    ["Zeitstempel", "01.05.2027 10:00", "02.04.2027 10:00"],
    ["Completed", "1 May 2027  9:05 AM", "2 April 2027  9:05 PM"],
    ["Completion time", "46508.5", "46507,75"],
  ])("%s: %s after %s", async (heading, late, early) => {
    const [header, ...rows] = sheet(heading, late, early);
    for (const order of [rows, rows.toReversed()]) {
      expect(await marks([header, ...order])).toEqual(["31 4"]);
      expect(await marks([header, ...order], { keep: "first" })).toEqual(["31 0"]);
    }
  });

  test("dates that read both ways are asked about only if a mark depends on them", async () => {
    const unclear = sheet("Timestamp", "5/1/2027", "4/2/2027");
    await expect(marks(unclear)).rejects.toThrow(/`5\/1\/2027` on line 2.*--dates/s);
    expect(await marks(unclear, { dates: "month-first" })).toEqual(["31 4"]);
    expect(await marks(unclear, { dates: "day-first" })).toEqual(["31 0"]);
    expect(await marks(unclear, { keep: "best" })).toEqual(["31 4"]);
    expect(await marks([...unclear, ["32", "4/19/2027", ""]])).toEqual(["31 4", "32 missing"]);
  });

  test.each([
    ["########", "########"],
    ["2027-05-01 10:00", "2027-05-01 10:00"],
    ["2027-05-01 10:00", ""],
  ])("times `%s` and `%s` are warned of", async (a, b) => {
    expect((await gradeQuiz(sheet("Submitted", a, b))).warnings).toEqual([
      expect.stringContaining("which of lines 2, 3 is last"),
    ]);
  });

  test("so is a column of numbers that might have put the rows in order", async () => {
    expect(await warnings(Papa.unparse(sheet("Versio", "v2", "v1")))).toEqual([
      expect.stringContaining("which of lines 2, 3 is last"),
    ]);
    expect(await warnings(Papa.unparse(sheet("Name", "Kim", "Kim")))).toEqual([]);
  });

  test("the time of handing in counts before the start, and a deadline not at all", async () => {
    const rows = `id,Due date,Started,Completed,link
31,2027-06-01,2027-05-01,2027-05-04,${right("31")}
31,2027-06-02,2027-05-02,2027-05-03,${wrong("31")}`;
    expect(await marks(rows)).toEqual(["31 4"]);
  });
});

test.each([
  "2027-04-06T13:05:00Z",
  "2027-04-06T15:05:00.000+02:00",
  "2027/04/06 8:05:00 AM GMT-5",
  "4/6/27 1:05\u202fPM",
  "6.4.2027 13:05",
  "06.04.2027 13.05",
  "Tuesday, 6 April 2027, 1:05 PM",
  "Apr 6, 2027 at 1:05pm",
  "Tue Apr 06 13:05:00 UTC 2027",
  "06-Apr-27 13:05",
  "6. April 2027 13:05",
  "mar. 6 avril 2027, 13:05",
  "6 de abril de 2027 13:05",
  "2027/04/06 1:05:00 午後",
  "13:05 4/6/2027",
])("the date %s", (text) => {
  expect(readDate(text, "month-first")).toBe(Date.UTC(2027, 3, 6, 13, 5));
});

test.each(["-", "5 mins 3 secs", "20270406", "31/2/2027", "Lab 2, group 4", "0.0"])(
  "`%s` is no date",
  (text) => expect(readDate(text, "day-first")).toBeNull(),
);

test("a classmate who types one's id cannot lower the mark, before or after", async () => {
  const own = `kim@example.org,31,${wrong("31")}\nKim@example.org,31,${right("31")}`;
  const other = `lee@example.org,31,${wrong("31")}`;
  for (const rows of [`${own}\n${other}`, `${other}\n${own}`]) {
    const sheet = `Nutzername,Student ID,Link\n${rows}`;
    expect(await marks(sheet)).toEqual(["31 4"]);
    expect(await warnings(sheet)).toEqual([expect.stringMatching(/2 sign-ins.*lee@example.org/)]);
  }
  expect(await warnings(`Email,Student ID,Link\n${own}`)).toEqual([]);
});

test("an address stands for the name before its @, and for no other", async () => {
  const sheet = `ID,Email,Name,Link
1,KL7@example.org,Kim,${right("kl7")}
2,mn8@example.org,Mo,${right("mn8@example.org")}
3,op9@example.org,Oz,${right("kl7")}
4,qr1@example.org,Qi,${right("qr1@example.net")}`;
  expect(await marks(sheet)).toEqual([
    "KL7@example.org 4",
    "mn8@example.org 4",
    "op9@example.org refused",
    "qr1@example.org refused",
  ]);
  expect(await marks(`login,link\nkl7,${right("kl7@example.org")}`)).toEqual(["kl7 4"]);
  const twins = `email,link\nkl7@example.org,${right("kl7")}\nkl7@example.net,${right("kl7")}`;
  expect(await warnings(twins)).toEqual([expect.stringContaining("lines 2, 3 were all made for")]);
});

test.each(["3.14160E+16", "3,1416E+16", "31415999999999900"])(
  "ids rounded to %s stay apart",
  async (shown) => {
    const [a, b] = ["31415999999999901", "31415999999999902"];
    const rows = [right(a), wrong(b), right("27000000000000001"), "", ""];
    const sheet = [["Name", "Nr", "link"], ...rows.map((link) => ["Kim", shown, link])];
    expect(await marks(sheet)).toEqual([
      `${a} 4`,
      `${b} 0`,
      `${shown} refused`,
      `${shown} missing`,
      `${shown} missing`,
    ]);
    expect((await gradeQuiz(sheet)).warnings).toEqual([expect.stringContaining("ids as text")]);
  },
);

test("a cell with no link is missing, and one with a wrong link is refused", async () => {
  const nothing = ["-", "'-", "—", "<Unanswered>", "N/A", "<p></p>", "sorry, tomorrow"];
  const cells = [...nothing, "https://example.org/#/homework/quiz", right("9").slice(0, -5)];
  const sheet = [["id", "link"], ...cells.map((cell, at) => [String(at + 1), cell])];
  expect((await gradeQuiz(sheet)).entries.map(({ status }) => status)).toEqual([
    ...nothing.map(() => "missing"),
    "refused",
    "refused",
  ]);
});

test("a quiz that shuffles its questions, or gives each a row, gives the same marks", async () => {
  const wide = `Username,Question ID 1,Answer 1,Question ID 2,Answer 2
kl7,Question ID 1,${right("kl7")},Question ID 2,yes
mn8,Question ID 1,no,Question ID 2,${right("mn8")}`;
  const long = `Username,Question ID,Answer
kl7,Question ID 1,${right("kl7")}\nkl7,Question ID 2,yes
mn8,Question ID 1,no\nmn8,Question ID 2,${right("mn8")}`;
  for (const sheet of [wide, long]) expect(await marks(sheet)).toEqual(["kl7 4", "mn8 4"]);
});

test.each([
  ["Name,Nr,Work\n", ["31", "32", "33"]],
  ["Name,Kennung,Abgabe\n", ["kx", "lx", "mx"]],
  ["Week 3,,\nRoom:,B,\nName,Nr,Work\n", ["student-1", "student-2", "student-3"]],
  ["", ["s31", "s32", "s33"]],
])("no student is taken for the header %j", async (header, [a, b, c]) => {
  const sheet = `${header}Kim,${a},\nLee,${b},my answer went by email\nMo,${c},${right(c)}`;
  expect(await marks(sheet)).toEqual([`${a} missing`, `${b} missing`, `${c} 4`]);
});

test("in any sheet, each row is in the marks or is named, and each student has their mark", async () => {
  let state = 1;
  const below = (bound: number) => (state = (state * 48271) % 2147483647) % bound;
  const pick = <Item>(items: Item[]) => items[below(items.length)];
  const EXCUSES = ["", "-", "link to follow", "I am a student, see my email", 'my "answer"'];
  for (let round = 0; round < 80; round++) {
    const prefix = pick(["", "s", "id-"]);
    const expected = new Map<string, number>();
    const student = (mustLink = false) => {
      const id = prefix + (100 + below(8));
      const points = mustLink ? 4 : pick([4, 0, null, null]);
      expected.set(id, points ?? expected.get(id) ?? 0);
      const work = points === null ? pick(EXCUSES) : (points ? right : wrong)(id);
      return [pick(["Kim", "Lee, Mo", ""]), id, work];
    };
    const header = pick([["Name", "Student ID", "Link"], ["Wer", "Nr", "Abgabe"], null]);
    const stray = () => pick([["Overall average", "", ""], ["", "-", "-"], ["", "", ""], header]);
    const body = () => Array.from({ length: below(6) }, () => (below(4) ? student() : stray()));
    const title = below(2) ? [["Week 3 quiz", "", ""]] : [];
    const order = pick([
      [0, 1, 2],
      [1, 2, 0],
      [2, 0, 1],
    ]);
    const rows = [...title, header, ...body(), student(true), ...body()]
      .filter((row) => row !== null)
      .map((row) => order.map((at) => row[at]));
    const text = Papa.unparse(rows, { delimiter: pick([",", ";", "\t"]), newline: "\n" });
    const { entries, summary, warnings } = await gradeQuiz(text);

    const named = [
      /header is line (\d+)/.exec(summary)?.[1],
      ...warnings.map((warning) => /^Line (\d+), .* is skipped/.exec(warning)?.[1]),
      ...entries.flatMap(
        ({ line, reasons }) => /on lines (.*);/.exec(reasons.join())?.[1].match(/\d+/g) ?? [line],
      ),
    ];
    const filled = rows.flatMap((row, at) => (row.join("") ? [at + 1] : []));
    expect(
      named
        .filter(Boolean)
        .map(Number)
        .sort((a, b) => a - b),
      text,
    ).toEqual(filled);
    expect(new Map(entries.map(({ id, tasks }) => [id, tasks[0]?.points ?? 0])), text).toEqual(
      expected,
    );
  }
});

test("a first row that may be a student's never vanishes in silence", async () => {
  const others = `adoe,${right("adoe")}`;
  expect(await marks(`jsmith,-\n${others}`)).toEqual(["jsmith missing", "adoe 4"]);
  expect(await warnings(`zed,will send later\n${others}`)).toEqual([
    expect.stringContaining("If `zed` is a student"),
  ]);
  expect(await warnings(`id,Abgabe\n${others}`)).toEqual([]);
});

test("a second link in a row is named", async () => {
  const sheet = `id,Link,Resubmission\n31,${wrong("31")},${right("31")}\n32,${right("32")},\n33,${right("33")},`;
  expect(await warnings(sheet)).toEqual([
    expect.stringContaining("Line 2 has another link, in column 3 (`Resubmission`)"),
  ]);
});

test("a survey's row of import ids is no student", async () => {
  const ids = ['{"ImportId":"QID1_TEXT"}', '{"ImportId":"QID2_TEXT"}'];
  const sheet = [["Q1", "Q2"], ["Student id", "Link"], ids, ["31", right("31")]];
  expect(await marks(sheet)).toEqual(["31 4"]);
});
