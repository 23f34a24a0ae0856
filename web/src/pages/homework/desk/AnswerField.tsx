import { type ReactElement, useId } from "react";
import { howToWrite, readMeasure } from "../../../client/homework/answer.ts";
import { OUTCOME } from "../../../client/homework/judge.ts";
import type { Task } from "../../../client/protocol/index.ts";
import { parseFormula } from "../../../client/study/formula.ts";
import { formatQuantity } from "../../../client/study/quantity.ts";
import { OUTCOMES } from "../../../player/outcomes.ts";
import { useSessionState } from "../../../session/context.ts";

interface AnswerFieldProps {
  task: Task;
  answer: string;
  onChange: (answer: string) => void;
}

/** Says how the answer was understood, but not whether it is right. */
export function AnswerField({ task, answer, onChange }: AnswerFieldProps): ReactElement {
  const id = useId();
  const metrics = useSessionState(({ catalog }) => catalog?.metrics);
  const isOutcome = task.answer === OUTCOME;
  const unit = !isOutcome && metrics ? parseFormula(task.answer ?? "", metrics).unit : null;
  const value = unit && readMeasure(answer, unit);
  const isUnreadable = unit !== null && value === null && answer.trim() !== "";
  const read = unit && value !== null ? `Read as ${formatQuantity(value, unit, 6)}. ` : "";
  const control = {
    id,
    value: answer,
    "aria-describedby": `${id}-note`,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  return (
    <div className="setting">
      <label htmlFor={id}>Your answer</label>
      {isOutcome ? (
        <select {...control}>
          <option value="">Choose…</option>
          {Object.entries(OUTCOMES).map(([outcome, { headline }]) => (
            <option key={outcome} value={outcome}>
              {outcome} ({headline.toLowerCase()})
            </option>
          ))}
        </select>
      ) : (
        <input
          {...control}
          aria-invalid={isUnreadable}
          placeholder={unit === "count" ? "A number" : "A number and its unit"}
          maxLength={60}
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
        />
      )}
      <p id={`${id}-note`} className={isUnreadable ? "problem task-note" : "muted task-note"}>
        {isUnreadable
          ? `This cannot be read. ${howToWrite(unit)}`
          : `${read}It is marked after you hand in.`}
      </p>
    </div>
  );
}
