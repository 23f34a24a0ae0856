// One student's marks. Only the attempts come from the link; all else is the grader's own.
import type { Core } from "../core.ts";
import { InputError } from "../problem.ts";
import type { Assignment } from "../protocol/index.ts";
import { NO_ATTEMPT } from "./attempt.ts";
import { type HandIn, readHandIn } from "./handin.ts";
import { isSameStudent, mailboxOf } from "./ids.ts";
import { judge } from "./judge.ts";
import { refit } from "./refit.ts";
import { brief } from "./rules.ts";
import { digestOf, normalId, variantOf } from "./variant.ts";

export interface Mark {
  /** `fault` is the simulator's failure, not the student's. */
  readonly status: "marked" | "refused" | "missing" | "fault";
  /** In the order of the tasks. Empty unless the link was marked. */
  readonly tasks: readonly { readonly points: number }[];
  readonly reasons: readonly string[];
}

export function unmarked(status: Mark["status"], reason: string): Mark {
  return { status, tasks: [], reasons: [reason] };
}

function open(core: Core, link: string): HandIn | InputError {
  try {
    return readHandIn(core, link);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** The id that a link was made for. */
export function ownerOf(core: Core, link: string): string | null {
  const handIn = open(core, link);
  return handIn instanceof InputError ? null : normalId(handIn.id);
}

export function markLink(core: Core, assignment: Assignment, id: string, link: string): Mark {
  const handIn = open(core, link);
  if (handIn instanceof InputError) return unmarked("refused", handIn.problems[0]?.cause ?? "");
  if (handIn.name !== assignment.name) {
    return unmarked("refused", `The link is for another assignment, \`${brief(handIn.name)}\`.`);
  }
  const [owner, student] = [normalId(handIn.id), normalId(id)];
  const madeFor = `\`${brief(handIn.id)}\``;
  if (!isSameStudent(owner, student)) {
    return unmarked("refused", `The link was made for another id, ${madeFor}.`);
  }
  const variant = variantOf(assignment, handIn.id);
  const isReissued = handIn.digest !== digestOf(variant);
  const reasons: string[] = [];
  const tasks = variant.tasks.map((task) => {
    const sent = handIn.attempts.get(task.name) ?? NO_ATTEMPT;
    const attempt = isReissued ? refit(core, task, sent, assignment.mostUnits) : sent;
    const { passed, reason } = judge(core, task, attempt, assignment.mostUnits);
    if (!passed) reasons.push(`${task.name}: ${reason}`);
    return { points: passed ? task.points : 0 };
  });
  // The student chose what follows the `@`, and with it their variant.
  if (mailboxOf(owner) === student) reasons.push(`The link was made for the address ${madeFor}.`);
  if (isReissued) {
    reasons.push("The link was made from another version of this assignment, or was edited.");
  }
  const { version } = core.catalog();
  if (handIn.release !== version) {
    reasons.push(
      `The link was made with Offchip \`${brief(handIn.release)}\` and is marked with \`${version}\`, whose results may differ from what the student saw.`,
    );
  }
  return { status: "marked", tasks, reasons };
}
