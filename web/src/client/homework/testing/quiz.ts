// A one-question assignment whose answer is known without a run, and sheets of answers to it.
import Papa from "papaparse";
import { NO_ATTEMPT } from "../attempt.ts";
import { readAssignment } from "../check.ts";
import { type GradeOptions, gradeSheet } from "../gradebook.ts";
import { handInLink } from "../handin.ts";
import { markLink, ownerOf } from "../mark.ts";
import { digestOf, variantOf } from "../variant.ts";
import { core } from "./students.ts";

export const QUIZ = `format = 1
name = "quiz"
title = "Quiz"
[vary]
n = "10 to 60 step 1"
[[question]]
name = "count"
title = "Count"
text = "{n}"
points = 4
script = "workload uniform count={n}"
answer = "core.accesses"
`;

const quiz = readAssignment(core, QUIZ);

function linkOf(id: string, isRight: boolean) {
  const variant = variantOf(quiz, id);
  const answer = isRight ? variant.tasks[0].text : "7";
  const attempts = new Map([["count", { ...NO_ATTEMPT, answer }]]);
  const handIn = { name: "quiz", id, digest: digestOf(variant), attempts };
  return handInLink(core, handIn, "https://example.org/");
}

export const right = (id: string) => linkOf(id, true);
export const wrong = (id: string) => linkOf(id, false);

export function gradeQuiz(sheet: string | string[][], options?: GradeOptions) {
  const marker = {
    ownerOf: async (link: string) => ownerOf(core, link),
    markLink: async (id: string, link: string) => markLink(core, quiz, id, link),
  };
  const text = typeof sheet === "string" ? sheet : Papa.unparse(sheet, { newline: "\n" });
  return gradeSheet(text, marker, options);
}
