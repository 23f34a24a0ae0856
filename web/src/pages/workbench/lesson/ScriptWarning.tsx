import type { ReactElement } from "react";
import { Prose } from "../../../ui/Prose.tsx";

export function ScriptWarning({ line, text }: { line?: number; text: string }): ReactElement {
  return (
    <div className="script-problems" role="status" aria-label="Script warning" tabIndex={0}>
      <div className="note" data-verdict="warning">
        <strong>script line {line}</strong>
        <p>
          <Prose text={text} />
        </p>
      </div>
    </div>
  );
}
