import type { ReactElement } from "react";
import { useShallow } from "zustand/react/shallow";
import { useSessionState } from "../../session/context.ts";
import { problemsOf } from "../../session/state.ts";
import { ManualLink } from "../../ui/ManualLink.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { useWorkspace, useWorkspaceState } from "../context.ts";
import { ProblemNote } from "../ProblemNote.tsx";
import { Field, problemKey, SettingField } from "../SettingField.tsx";
import { NAMED, useChangedParts, withoutChanges } from "./changes.ts";
import "./design.css";

interface DesignChoiceProps {
  /** The name of the part whose settings are shown. */
  opened: string | null;
  onOpen: (part: string) => void;
  /** Parts beyond the memory's own, each shown by its first setting. */
  others?: readonly { name: string; settings: string[] }[];
}

/** A named design to start from, a card for each part, and the settings of one of them. */
export function DesignChoice({ opened, onOpen, others = [] }: DesignChoiceProps): ReactElement {
  const workspace = useWorkspace();
  const infos = useSessionState(({ catalog }) => catalog?.settings) ?? [];
  const analysis = useSessionState(({ review }) => review?.analysis);
  const problems = useSessionState(useShallow(problemsOf));
  const set = useWorkspaceState(({ work }) => work?.scenario.set) ?? {};
  const changed = useChangedParts();
  const labelOf = (key = ""): string =>
    infos
      .find((info) => info.key === key)
      ?.choices.find(({ value }) => value === analysis?.settings[key]?.value)?.label ?? "";
  const applies = (key: string): boolean => analysis?.settings[key]?.applies ?? false;
  const parts = [
    ...(analysis?.parts ?? []),
    ...others.map(({ name, settings }) => ({
      name,
      summary: labelOf(settings[0]),
      settings: settings.filter(applies),
    })),
  ];
  const part = parts.find(({ name }) => name === opened) ?? parts[0];
  const named = infos.find(({ key }) => key === NAMED);
  const shown = [NAMED, ...(part?.settings ?? [])];
  return (
    <div className="design-choice">
      {named && (
        <Field
          name={NAMED}
          label="Start from"
          hint="A named design, with none of its parts changed."
          value={set[NAMED] ?? analysis?.settings[NAMED]?.value ?? ""}
          choices={named.choices}
          onChange={(name) =>
            workspace.changeSettings({ ...withoutChanges(changed), [NAMED]: name })
          }
        />
      )}
      {analysis?.notes.map((note) => (
        <p key={note} className="setting-note">
          <Prose text={note} />
        </p>
      ))}
      <div className="design-cards" role="group" aria-label="Parts">
        {parts.map(({ name, summary, settings }) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === part?.name}
            data-changed={settings.some((key) => key in set) || undefined}
            onClick={() => onOpen(name)}
          >
            <b>{name}</b> {summary}
          </button>
        ))}
      </div>
      {problems
        .filter((problem) => !shown.includes(problemKey(problem) ?? ""))
        .map((problem, index) => (
          <ProblemNote key={index} problem={problem} />
        ))}
      <div className="all-settings" role="group" aria-label={part?.name}>
        {(part?.settings ?? [])
          .flatMap((key) => infos.find((info) => info.key === key) ?? [])
          .map((info) => (
            <SettingField key={info.key} info={info} explained />
          ))}
        <ManualLink topic="designs#the-parts" about="the parts of a design" />
      </div>
    </div>
  );
}
