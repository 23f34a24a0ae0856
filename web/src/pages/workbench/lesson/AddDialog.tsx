import { type ReactElement, useState } from "react";
import { useSessionState } from "../../../session/context.ts";
import { currentLine } from "../../../session/state.ts";
import { Button } from "../../../ui/Button.tsx";
import { Dialog } from "../../../ui/Dialog.tsx";
import { Prose } from "../../../ui/Prose.tsx";
import { inBackground } from "../../../worker/connection.ts";
import { useWorkspace } from "../../../workspace/context.ts";
import { AnswerFields, SceneFields, SettingFields } from "./fields.tsx";
import { ADDITIONS, type Addition, type Form, inserted, linesFor } from "./lines.ts";
import { type Lack, lackOf, NOTHING_RUNS, suggestQuestion } from "./questions.ts";
import { finishedRun, metricsIn } from "./run.ts";

const TEXT_LABELS: Record<Addition, string> = { say: "Words", ask: "Question", variant: "Name" };
const LONGEST_OPTION = 60;

const BLANK: Form = {
  text: "",
  parts: [],
  hurry: false,
  metric: "",
  added: true,
  key: "memory.protection",
  value: "none",
};

export default function AddDialog(props: {
  addition: Addition;
  onClose: () => void;
}): ReactElement {
  const { addition, onClose } = props;
  const workspace = useWorkspace();
  const script = workspace.work?.scenario.script ?? "";
  const present = script.trim() === "" ? [] : script.trimEnd().split("\n");
  const end = present.length + 1;
  const [playing] = useState(useSessionState(currentLine));
  const run = useSessionState(finishedRun);
  const [suggested] = useState(() =>
    addition === "ask" && run ? suggestQuestion(run, playing) : null,
  );
  const [place, setPlace] = useState(
    suggested?.place ?? (addition === "variant" ? end : Math.min(playing || end, end)),
  );
  const [form, setForm] = useState({ ...BLANK, metric: suggested?.metric ?? "" });
  const [problem, setProblem] = useState<Lack | null>(null);
  const change = (changed: Partial<Form>): void => {
    setForm({ ...form, ...changed });
    setProblem(null);
  };
  const lines = linesFor(addition, form);

  const submit = async (): Promise<void> => {
    const scenario = workspace.work?.scenario;
    if (!scenario) return;
    if (addition === "ask") {
      if (place === end) return setProblem(NOTHING_RUNS);
      const lack = run && (await lackOf(run, place, form.metric, metricsIn(workspace.session)));
      if (lack) return setProblem(lack);
    }
    const changed = { ...scenario, script: inserted(script, place, lines) };
    const { problems } = await workspace.session.connection.call((core) => core.analyse(changed));
    const own = problems.find(
      ({ site }) => site.in === "script" && site.line >= place && site.line < place + lines.length,
    );
    if (own) return setProblem(own);
    workspace.edit(changed, { at: { line: place, offset: 0 }, play: false });
    onClose();
  };

  return (
    <Dialog title={`Add ${ADDITIONS[addition].name.toLowerCase()}`} onClose={onClose}>
      <form
        className="dialog-body lesson-form"
        onSubmit={(event) => {
          event.preventDefault();
          inBackground(submit());
        }}
      >
        <p className="muted">{ADDITIONS[addition].help}</p>
        <label>
          {TEXT_LABELS[addition]}
          <textarea
            data-autofocus
            required
            rows={addition === "say" ? 3 : 1}
            value={form.text}
            onChange={(event) => change({ text: event.target.value })}
          />
        </label>
        {addition === "variant" ? (
          <SettingFields form={form} change={change} />
        ) : (
          <>
            <label>
              Place
              <select
                value={place}
                onChange={(event) => {
                  setPlace(Number(event.target.value));
                  setProblem(null);
                }}
              >
                {present.map((line, index) => (
                  <option key={index} value={index + 1}>
                    {`Before line ${index + 1}: ${line.slice(0, LONGEST_OPTION)}`}
                  </option>
                ))}
                <option value={end}>At the end</option>
              </select>
            </label>
            {addition === "ask" && <AnswerFields form={form} change={change} />}
            <SceneFields form={form} change={change} />
          </>
        )}
        {problem && (
          <p className="problem" role="alert">
            <span>
              <Prose text={`${problem.cause} ${problem.fix}`} />
            </span>
          </p>
        )}
        <div className="command-result">
          <code>{lines.join("\n")}</code>
          <Button type="submit" tone="primary">
            Add
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
