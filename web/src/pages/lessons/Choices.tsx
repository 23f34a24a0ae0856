import { Check, RotateCcw, X } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../../ui/Button.tsx";
import type { Answer } from "./answers.ts";
import "./narration.css";

interface ChoicesProps {
  answer: Answer;
  picked: string | undefined;
  /** The run has reached the answer. */
  revealed: boolean;
  onPick: (choice: string) => void;
  onRetry: () => void;
}

function verdictOn({ answer, picked, revealed }: ChoicesProps): string {
  if (!revealed) return picked === undefined ? "" : "Now watch the machine decide.";
  const result = `The run gives: ${answer.right.replace(/^[A-Z](?=[a-z])/, (a) => a.toLowerCase())}.`;
  if (picked === undefined) return result;
  return `${picked === answer.right ? "You were right." : "Not this time."} ${result}`;
}

/** A question's choices, and then what the run gave. */
export function Choices(props: ChoicesProps): ReactElement {
  const { answer, picked, revealed, onPick } = props;
  return (
    <>
      <div className="choices" role="group" aria-label="Your prediction">
        {answer.choices.map((choice, index) => {
          const [isRight, isPicked] = [choice === answer.right, choice === picked];
          const verdict = isRight ? "good" : isPicked ? "bad" : undefined;
          return (
            <button
              key={choice}
              type="button"
              aria-pressed={isPicked}
              aria-disabled={revealed}
              data-verdict={revealed ? verdict : undefined}
              onClick={() => revealed || onPick(choice)}
            >
              <kbd aria-hidden>{index + 1}</kbd>
              <span>{choice}</span>
              {revealed && isRight && <Check role="img" aria-label="what happened" />}
              {revealed && verdict === "bad" && <X role="img" aria-label="not what happened" />}
            </button>
          );
        })}
      </div>
      <div className="choices-verdict">
        <p role="status" aria-label="Answer">
          {verdictOn(props)}
        </p>
        {revealed && (
          <Button tone="quiet" icon={RotateCcw} onClick={props.onRetry}>
            Try again
          </Button>
        )}
      </div>
    </>
  );
}
