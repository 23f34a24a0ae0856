import { sum } from "d3";
import type { ReactElement } from "react";
import { useShallow } from "zustand/react/shallow";
import { useSession, useSessionState } from "../session/context.ts";
import { keyStepsAt } from "../session/key-steps.ts";
import { useSize } from "../ui/useSize.ts";
import "./key-steps.css";

const LETTER_WIDTH = 6.6;
const CHIP_WIDTH = 30;
const SWITCH_WIDTH = 90;

/** The key steps of the script line on screen, and the way to its bookkeeping. */
export function KeySteps(): ReactElement {
  const session = useSession();
  const step = useSessionState(({ frame }) => frame?.step ?? 0);
  const keyed = useSessionState((state) => state.keyed);
  const keys = useSessionState(useShallow(({ run }) => (run ? keyStepsAt(run, step) : [])));
  const first = useSessionState(
    ({ run }) => run?.overview.lines.findLast((line) => line.step <= step)?.step,
  );
  const count = (keys.at(-1)?.step ?? 0) - (first ?? 0) + 1;
  const current = keys.findLast((key) => key.step <= step)?.name;
  const listed = keys.filter((key, at) => keys.findIndex(({ name }) => name === key.name) === at);
  const [box, { width }] = useSize();
  const isTight =
    sum(listed, ({ name }) => name.length * LETTER_WIDTH + CHIP_WIDTH) + SWITCH_WIDTH > width;
  return (
    <div
      ref={box}
      data-tight={isTight || undefined}
      className="key-steps"
      role="group"
      aria-label="Key steps"
    >
      {listed.length > 1 &&
        listed.map(({ name, step }, index) => (
          <button
            key={step}
            type="button"
            title={name}
            aria-current={name === current && "step"}
            onClick={() => session.seek(step)}
          >
            <b>{index + 1}</b> <span>{name}</span>
          </button>
        ))}
      {(!keyed || count > keys.length + 1) && (
        <button
          type="button"
          className="key-steps-all"
          title="Key steps or all steps (D)"
          onClick={() => session.setKeyed(!keyed)}
        >
          {keyed ? (
            <>
              All {count} <span>steps</span>
            </>
          ) : (
            <>
              Key <span>steps only</span>
            </>
          )}
        </button>
      )}
    </div>
  );
}
