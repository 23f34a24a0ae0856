// Reading a paper, and reporting its claims.
import { basename } from "node:path";
import type { Core } from "../../web/src/client/core.ts";
import { InputError } from "../../web/src/client/problem.ts";
import type { Claim, MetricInfo, Paper } from "../../web/src/client/protocol/index.ts";
import type { Verdict } from "../../web/src/client/study/claims.ts";
import { planFigure, type PlannedFigure, verdictsOf } from "../../web/src/client/study/paper.ts";
import type { Results } from "../../web/src/client/study/results.ts";
import {
  type Category,
  categoryOf,
  describeRange,
  faultOf,
  type Judged,
  type Standing,
  standingOf,
  STATUS_WORDS,
  type Trial,
} from "../../web/src/client/study/standing.ts";
import { inFile } from "../files.ts";
import type { Document } from "./input.ts";

export interface PlannedPaper extends Paper {
  readonly id: string;
  readonly figures: PlannedFigure[];
}

export interface JudgedPaper extends PlannedPaper {
  readonly claims: (Judged & { readonly figure: string })[];
}

type Reported = "status" | "ours" | "values";

interface ClaimReport
  extends
    Pick<Verdict, Reported | "paper">,
    Pick<Claim, "text" | "grade" | "derived" | "given" | "cause" | "pinned"> {
  readonly figure: string;
  readonly standing: Standing;
  readonly range: Pick<Trial, Reported | "parameter" | "value">[];
  readonly fault: string | null;
}

interface PaperReport extends Pick<PlannedPaper, "id" | "title" | "venue"> {
  readonly claims: ClaimReport[];
}

export function planPaper(core: Core, { name, path, text }: Document): PlannedPaper {
  let paper: Paper;
  try {
    paper = core.parsePaper(text);
  } catch (error) {
    throw inFile(name, error);
  }
  const figures = paper.figures.map((figure) => {
    try {
      return planFigure(core, figure);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const source = { name: `figure ${figure.name} in ${name}`, file: figure.file.source };
      throw new InputError(
        error.problems.map((problem) => ({ ...problem, remedy: {} })),
        source,
      );
    }
  });
  return { ...paper, id: basename(path, ".toml"), figures };
}

export function judgePaper(
  paper: PlannedPaper,
  metrics: MetricInfo[],
  results: Results,
): JudgedPaper {
  const claims = paper.figures.flatMap((figure) =>
    verdictsOf(figure, metrics, results).map((judged) => ({ ...judged, figure: figure.name })),
  );
  return { ...paper, claims };
}

export function reportPaper({ id, title, venue, claims }: JudgedPaper): PaperReport {
  const reports = claims.map((judged) => {
    const { figure, status, ours, paper, values } = judged;
    const { text, grade, derived, given, cause, pinned } = judged.claim;
    const range = judged.range.map(({ parameter, value, status, ours, values }) => ({
      parameter,
      value,
      status,
      ours,
      values,
    }));
    const verdict = { standing: standingOf(judged), status, ours, paper, values, range };
    return {
      figure,
      text,
      grade,
      ...verdict,
      derived,
      given,
      cause,
      pinned,
      fault: faultOf(judged),
    };
  });
  return { id, title, venue, claims: reports };
}

const STATUS_WIDTH = STATUS_WORDS["same-direction"].length;

export function formatPaper({ title, venue, claims, free }: JudgedPaper): string {
  const entry = (head: string, lines: (string | false | null)[]): string =>
    `  ${head.padEnd(STATUS_WIDTH)} ${lines.filter(Boolean).join(`\n${" ".repeat(STATUS_WIDTH + 3)}`)}`;
  const entries = claims.map((judged) => {
    const { status, paper, ours } = judged;
    const { text, grade, derived, given, cause } = judged.claim;
    const [word, fault] = [STATUS_WORDS[status], faultOf(judged)];
    const how = status === "holds" ? `${grade}, ${standingOf(judged)}` : grade;
    return entry(status === "misses" || status === "error" ? word.toUpperCase() : word, [
      text,
      `${derived ? "derived" : "paper"} ${paper}; ours ${ours} (${how})`,
      derived && `Derived: ${derived}`,
      given && `Given: ${given}`,
      ...describeRange(judged),
      cause && `Cause: ${cause}`,
      fault && `FAULT: ${fault}`,
    ]);
  });
  const parameters = free.map(({ axis, reason }) => entry("free", [`${axis.name}: ${reason}`]));
  return [`${title} (${venue})`, ...entries, ...parameters].join("\n");
}

export function formatCounts(claims: readonly Judged[]): string {
  const count = (...wanted: Category[]): number =>
    claims.filter((judged) => wanted.includes(categoryOf(judged))).length;
  return [
    `Claims that hold: ${count("predicted", "calibrated")} (${count("predicted")} predicted, ${count("calibrated")} calibrated)`,
    `same direction: ${count("same-direction")}`,
    `misses: ${count("misses")}`,
    `given: ${count("given")}`,
  ].join("; ");
}
