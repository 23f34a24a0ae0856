import { X } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { ScriptAction, Section } from "../../client/protocol/index.ts";
import { useSession, useSessionState } from "../../session/context.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { ManualLink } from "../../ui/ManualLink.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { useWorkspace } from "../context.ts";
import { quote } from "../try/form.ts";

export function Inspector(): ReactElement {
  const workspace = useWorkspace();
  return <Inspection onAction={(script) => workspace.act(script)} />;
}

/** Without `onAction`, it offers nothing that would change the script. */
export function Inspection({ onAction }: { onAction?: (script: string) => void }): ReactElement {
  const session = useSession();
  const inspection = useSessionState(({ frame }) => frame?.inspection);
  const selected = useSessionState(({ selection }) => selection !== null);
  if (!inspection) {
    return <p className="placeholder">Click any part or block of the machine to look inside it.</p>;
  }
  return (
    <div className="inspector">
      <div>
        <div className="inspector-head">
          <h2>{inspection.title}</h2>
          <ManualLink topic={inspection.manual} about="this part" />
          {selected && (
            <IconButton
              icon={X}
              label="Clear the selection"
              shortcut="Esc"
              onClick={() => session.select(null)}
            />
          )}
        </div>
        <p className="muted">
          <Prose text={inspection.summary} />
        </p>
      </div>
      {onAction && inspection.actions.length > 0 && (
        <div className="inspector-actions">
          {inspection.actions.map((action) => (
            <Action key={action.label} action={action} onAction={onAction} />
          ))}
        </div>
      )}
      {inspection.sections.map((section, index) => (
        <div key={index}>
          <h3 className="eyebrow">{section.heading}</h3>
          <SectionBody section={section} />
        </div>
      ))}
    </div>
  );
}

interface ActionProps {
  action: ScriptAction;
  onAction: (script: string) => void;
}

function Action({ action: { label, script, attack, typed }, onAction }: ActionProps): ReactElement {
  const [text, setText] = useState("");
  if (typed) {
    return (
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onAction(script.replace('""', () => quote(text)));
        }}
      >
        <input
          aria-label={`${label}: the text`}
          placeholder="Type a message"
          required
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Button type="submit">{label}</Button>
      </form>
    );
  }
  return (
    <Button
      tone={attack ? "attack" : "plain"}
      title={`Adds to the script, at this step:\n${script}`}
      // The focus stays where it was, so that Space goes on meaning play or pause.
      onMouseDown={(event) => event.preventDefault()}
      onClick={({ detail }) => detail < 2 && onAction(script)}
    >
      {label}
    </Button>
  );
}

function SectionBody({ section }: { section: Section }): ReactElement {
  switch (section.kind) {
    case "text":
      return (
        <p className="specimen" data-kind={section.data}>
          {section.text}
        </p>
      );
    case "bytes":
      return (
        <p className="specimen bytes" data-kind={section.data}>
          {section.hex.match(/\S\S/g)?.map((byte, index) => {
            const Byte = section.marked.includes(index) ? "mark" : "span";
            return <Byte key={index}>{byte} </Byte>;
          })}
        </p>
      );
    case "fields":
      return (
        <dl className="fields">
          {section.fields.map(({ name, value }, index) => (
            <div key={index}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      );
  }
}
