import { Fragment, type ReactElement, useEffect, useId, useRef, useState } from "react";
import type { CommandInfo, Problem } from "../../client/protocol/index.ts";
import { appendLines } from "../../session/placement.ts";
import { useSessionState } from "../../session/context.ts";
import { Button } from "../../ui/Button.tsx";
import { plainText } from "../../ui/format.ts";
import { Prose } from "../../ui/Prose.tsx";
import { inBackground } from "../../worker/connection.ts";
import { useWorkspace } from "../context.ts";
import { suggestFrom } from "./suggest.ts";
import { type Blank, formOf } from "./form.ts";

interface CommandFormProps {
  commands: CommandInfo[];
  first: CommandInfo;
  onAdd: (line: string) => void;
}

/** A form for one script line, made from the catalog. The core checks the line before it is added. */
export default function CommandForm({ commands, first, onAdd }: CommandFormProps): ReactElement {
  const workspace = useWorkspace();
  const targets = useSessionState(({ catalog }) => catalog?.targets) ?? [];
  const settings = useSessionState(({ review }) => review?.analysis.settings);
  const lines = useSessionState(({ review }) => review?.analysis.lines);
  const [command, setCommand] = useState(first);
  const [entered, setEntered] = useState<Record<string, string>>({});
  const [refused, setRefused] = useState<{ line: string; problem: Problem } | null>(null);
  const form = useRef<HTMLFormElement>(null);
  const id = useId();
  useEffect(() => form.current?.querySelector<HTMLElement>("select, input")?.focus(), []);

  const suggest = suggestFrom(lines ?? [], command);
  const { blanks, line } = formOf(command, targets, (blank, example) => {
    const suggested = suggest(blank, example);
    return entered[blank.id] ?? suggested;
  });

  const fallbackOf = ({ setting }: Blank): string => settings?.[setting ?? ""]?.value ?? "optional";

  const submit = async (): Promise<void> => {
    const scenario = workspace.work?.scenario;
    if (!scenario) return;
    const { script, first: number } = appendLines(scenario.script, line);
    const { problems } = await workspace.session.connection.call((core) =>
      core.analyse({ ...scenario, script }),
    );
    const problem = problems.find(({ site }) => site.in === "script" && site.line === number);
    if (problem) setRefused({ line, problem });
    else onAdd(line);
  };

  return (
    <form
      ref={form}
      className="command-form"
      onSubmit={(event) => {
        event.preventDefault();
        inBackground(submit());
      }}
    >
      {commands.length > 1 && (
        <>
          <label htmlFor={id}>Command</label>
          <select
            id={id}
            value={commands.indexOf(command)}
            onChange={(event) => setCommand(commands[Number(event.target.value)] ?? first)}
          >
            {commands.map(({ name, usage }, index) => (
              <option key={usage} value={index}>
                {name}
              </option>
            ))}
          </select>
        </>
      )}
      <p className="muted">
        <Prose text={command.help} />
      </p>
      {blanks.map((blank) => {
        const control = {
          id: `${id}${blank.id}`,
          value: blank.value,
          onChange: (event: { target: { value: string } }) =>
            setEntered({ ...entered, [blank.id]: event.target.value }),
        };
        return (
          <Fragment key={blank.id}>
            <label htmlFor={control.id}>{blank.label}</label>
            {blank.kind === "target" ? (
              <select {...control}>
                {targets.map(({ name, help }) => (
                  <option key={name} title={plainText(help)}>
                    {name}
                  </option>
                ))}
              </select>
            ) : (
              <input
                {...control}
                placeholder={blank.optional ? fallbackOf(blank) : undefined}
                spellCheck={false}
                autoCapitalize="off"
              />
            )}
          </Fragment>
        );
      })}
      {refused?.line === line && (
        <p className="problem" role="alert">
          <span>
            <Prose text={`${refused.problem.cause} ${refused.problem.fix}`} />
          </span>
        </p>
      )}
      <div className="command-result">
        <code>{line}</code>
        <Button type="submit" tone="primary">
          Add and run
        </Button>
      </div>
    </form>
  );
}
