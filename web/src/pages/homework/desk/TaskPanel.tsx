import { RotateCcw } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import { useStore } from "zustand";
import { isBlank, NO_ATTEMPT } from "../../../client/homework/attempt.ts";
import { describeOpponent } from "../../../client/homework/opponent.ts";
import { describeRules, mayUse } from "../../../client/homework/rules.ts";
import { useSessionState } from "../../../session/context.ts";
import { Button, IconButton } from "../../../ui/Button.tsx";
import { Prose } from "../../../ui/Prose.tsx";
import ScriptEditor from "../../../workspace/script/ScriptEditor.tsx";
import { SettingField } from "../../../workspace/SettingField.tsx";
import { TryButtons } from "../../../workspace/try/TryButtons.tsx";
import { counted } from "../words.ts";
import { AnswerField } from "./AnswerField.tsx";
import type { TaskBench } from "./bench.ts";
import { type Folder, standingOf } from "./folder.ts";
import { gapsOnly } from "./gaps.ts";

export function TaskPanel({ folder, bench }: { folder: Folder; bench: TaskBench }): ReactElement {
  const { task, template } = bench;
  const page = useStore(folder.store, (pages) => pages.get(task));
  const { attempt = NO_ATTEMPT, judgement, other } = page ?? {};
  const settings = useSessionState(({ catalog }) => catalog?.settings) ?? [];
  const states = useSessionState(({ review }) => review?.analysis.settings);
  const extension = useMemo(() => gapsOnly(bench), [bench]);
  const isQuestion = task.answer !== null;
  const { label, tone } = standingOf(task, page);
  const hint = task.stop
    ? "Change the design until the attacker fails and every `expect` is met."
    : template.gapCount > 0
      ? "Write in the shaded lines until every `expect` is met."
      : `Find ${task.smallest === null ? "a" : "the smallest"} value with which every \`expect\` is met.`;
  return (
    <section className="scenario-panel panel" aria-label="Task">
      <div className="task-brief" role="group" aria-label="What to do" tabIndex={0}>
        <p className="eyebrow">
          {isQuestion ? "Question" : "Challenge"} · {counted(task.points, "point")}
        </p>
        <h2>{task.source.scenario.title}</h2>
        {task.text.split(/\n\s*\n/).map((paragraph, index) => (
          <p key={index}>
            <Prose text={paragraph} />
          </p>
        ))}
        {task.stop && <p className="muted">{describeOpponent(task.stop)}</p>}
        {template.gapCount > 0 && (
          <p className="muted">
            <Prose text={`Up to ${counted(task.mostLines, "line")} of ${describeRules(task)}.`} />
          </p>
        )}
      </div>
      {other && !isBlank(other) && (
        <div className="note task-other" data-verdict="neutral">
          <p>You have two versions of this task, because a hand-in link held different work.</p>
          <Button onClick={() => folder.swap(task)}>Use the other version</Button>
        </div>
      )}
      {(isQuestion || task.unlock.length > 0) && (
        <div className="task-fields">
          {settings
            .filter(({ key }) => task.unlock.includes(key))
            .map((info) => (
              <SettingField key={info.key} info={info} />
            ))}
          {task.unlock
            .filter((key) => key in attempt.set && states?.[key]?.applies === false)
            .map((key) => (
              <p key={key} className="setting-note">
                “{settings.find((info) => info.key === key)?.label}” has no effect with your other
                choices.
              </p>
            ))}
          {isQuestion && (
            <AnswerField
              task={task}
              answer={attempt.answer}
              onChange={(answer) => folder.change(task, { answer })}
            />
          )}
        </div>
      )}
      <div className="script-box">
        <ScriptEditor extension={extension} />
      </div>
      {template.gapCount > 0 && (
        <div className="task-tools">
          <TryButtons allows={({ name }) => mayUse(task, name)} />
          {template.gapCount > 1 && <GapChoice bench={bench} />}
        </div>
      )}
      {!isQuestion && (
        <div className="task-verdict" data-verdict={tone}>
          <p role="status" aria-label="Verdict">
            <strong>{label}</strong>{" "}
            <Prose text={isBlank(attempt) ? hint : (judgement?.reason ?? "")} />
          </p>
          {!isBlank(attempt) && (
            <IconButton
              icon={RotateCcw}
              label="Start this task again"
              onClick={() => bench.reset()}
            />
          )}
        </div>
      )}
    </section>
  );
}

function GapChoice({ bench }: { bench: TaskBench }): ReactElement {
  const gap = useStore(bench.gap);
  return (
    <select
      aria-label="Part that the buttons add to"
      value={gap}
      onChange={(event) => bench.gap.setState(Number(event.target.value), true)}
    >
      {Array.from({ length: bench.template.gapCount }, (_, index) => (
        <option key={index} value={index}>
          in part {index + 1}
        </option>
      ))}
    </select>
  );
}
