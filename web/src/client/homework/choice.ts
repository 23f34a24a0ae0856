// Which of an id's rows counts.
import type { History, Ordering } from "./history.ts";
import type { Mark } from "./mark.ts";
import { brief } from "./rules.ts";
import { groupBy, type Submission } from "./submission.ts";
import { sumOfPoints } from "./variant.ts";

export const KEEPS = ["last", "first", "best"] as const;
export type Keep = (typeof KEEPS)[number];

export interface Choice {
  readonly kept: Submission;
  /** What the lecturer should check by hand. */
  readonly doubts: readonly string[];
}

const pointsOf = ({ tasks }: Mark): number => sumOfPoints(tasks);

/** Those with the highest value; all of them, unless each has a value. */
function highest(
  rows: readonly Submission[],
  measure: (row: Submission) => number | null,
): readonly Submission[] {
  const values = rows.map(measure);
  if (!values.every((value) => value !== null)) return rows;
  const most = values.reduce((a, b) => Math.max(a, b));
  return rows.filter((_, index) => values[index] === most);
}

const STANDING: Record<Mark["status"], number> = { marked: 2, refused: 1, fault: 1, missing: 0 };

/** A row that could not be marked never displaces one that could. */
const markable = (rows: readonly Submission[]): readonly Submission[] =>
  highest(rows, ({ status }) => STANDING[status]);

function chooseBy(
  ordering: Ordering,
  own: readonly Submission[],
  history: History,
  keep: Keep,
): Choice {
  const sign = keep === "first" ? -1 : 1;
  let tied = keep === "best" ? highest(markable(own), pointsOf) : markable(own);
  for (const measure of ordering) {
    tied = highest(tied, ({ row }) => {
      const value = measure(row);
      return value === null ? null : sign * value;
    });
  }
  const kept = tied.reduce((a, b) => (keep === "first" ? a : b));
  const isUnsure =
    tied.some((row) => pointsOf(row) !== pointsOf(kept)) &&
    history.mayOrder(tied.map(({ row }) => row));
  const lines = tied.map(({ row }) => row.line).join(", ");
  const doubt = `The sheet's times do not say which of lines ${lines} is ${keep}, and their marks differ. They are taken in the sheet's order.`;
  return { kept, doubts: isUnsure ? [doubt] : [] };
}

function chooseOfOneSender(own: readonly Submission[], history: History, keep: Keep): Choice {
  return history.orderings
    .map((ordering) => chooseBy(ordering, own, history, keep))
    .reduce((one, other) => {
      if (JSON.stringify(one.kept.tasks) === JSON.stringify(other.kept.tasks)) return one;
      throw history.ambiguity(one.kept.id, [one.kept.row, other.kept.row]);
    });
}

/** Anyone can type a classmate's id, so a row from another sign-in never lowers a mark. */
export function choose(own: readonly Submission[], history: History, keep: Keep): Choice {
  const senders = groupBy(own, ({ row }) => history.signInOf(row));
  const choices = senders.map((rows) => chooseOfOneSender(rows, history, keep));
  const [best] = highest(markable(choices.map(({ kept }) => kept)), pointsOf);
  const { kept, doubts } = choices.reduce((a, b) => (b.kept === best ? b : a));
  if (senders.length === 1) return { kept, doubts };
  const names = choices.map(({ kept: { row } }) => {
    const signIn = history.signInOf(row);
    return `${signIn ? `\`${brief(signIn)}\`` : "none"} on line ${row.line}`;
  });
  const shared = `This id was used by ${senders.length} sign-ins: ${names.join(", ")}. The best of their marks counts; check whose id it is.`;
  return { kept, doubts: [...doubts, shared] };
}
