// Reading a paper, and reporting its claims.
import { basename } from "node:path";
import type { Core } from "../../web/src/client/core.ts";
import { InputError } from "../../web/src/client/problem.ts";
import type { Grade, MetricInfo, Paper } from "../../web/src/client/protocol/index.ts";
import type { Verdict } from "../../web/src/client/study/claims.ts";
import {
  faultOf,
  planFigure,
  type PlannedFigure,
  standing,
  verdictsOf,
} from "../../web/src/client/study/paper.ts";
import type { Results } from "../../web/src/client/study/results.ts";
import { inFile } from "../files.ts";
import type { Document } from "./input.ts";

export interface PlannedPaper extends Paper {
  readonly id: string;
  readonly figures: PlannedFigure[];
}

export interface ClaimReport extends Verdict {
  readonly figure: string;
  readonly text: string;
  readonly grade: Grade;
  readonly standing: string;
  readonly cause: string;
  readonly fault: string | null;
}

export interface PaperReport extends Pick<PlannedPaper, "id" | "title" | "venue"> {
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

export function reportPaper(
  paper: PlannedPaper,
  metrics: MetricInfo[],
  results: Results,
): PaperReport {
  const claims = paper.figures.flatMap((figure) =>
    verdictsOf(figure, metrics, results).map((judged) => {
      const { claim, ...verdict } = judged;
      const { text, grade, cause } = claim;
      const about = { figure: figure.name, text, grade, standing: standing(claim) };
      return { ...about, ...verdict, cause, fault: faultOf(judged) };
    }),
  );
  return { id: paper.id, title: paper.title, venue: paper.venue, claims };
}

export function formatPaper({ title, venue, claims }: PaperReport): string {
  const entries = claims.map((claim) => {
    const { status, text, paper, ours, grade, cause, fault } = claim;
    return [
      `  ${(status === "holds" || status === "input" ? status : status.toUpperCase()).padEnd(7)} ${text}`,
      `paper ${paper}; ours ${ours} (${grade === "input" ? grade : `${grade}, ${claim.standing}`})`,
      ...(status === "misses" && cause ? [`Cause: ${cause}`] : []),
      ...(fault ? [`FAULT: ${fault}`] : []),
    ].join(`\n${" ".repeat(10)}`);
  });
  return [`${title} (${venue})`, ...entries].join("\n");
}
