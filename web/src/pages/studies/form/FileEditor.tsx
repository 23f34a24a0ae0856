import { type ReactElement, useEffect } from "react";
import type { Study } from "../../../client/protocol/index.ts";
import { desk, useAnswer } from "../../../sweep/desk.ts";
import { Problems } from "../../../ui/Problems.tsx";
import { type Draft, revise, useDraft } from "../work/draft.ts";
import { Code } from "./controls.tsx";

const print = (study: Study): Promise<string> => desk.call((core) => core.printStudy(study));

/** The study as its file. While the text has a mistake, the study stays as it last was. */
export function FileEditor({ draft: { study, text } }: { draft: Draft }): ReactElement {
  const printed = useAnswer(print, study).value;
  return (
    <Code
      label="Study file"
      value={text ?? printed ?? ""}
      onChange={(typed) => revise({ study, text: typed }, "text")}
    />
  );
}

const parse = async (text?: string): Promise<Study | undefined> =>
  text === undefined ? undefined : (await desk.call((core) => core.parseStudy(text))).study;

/** Reads the typed file into the study, whichever editor is showing, and tells of its mistakes. */
export function FileProblems({ draft }: { draft: Draft }): ReactElement {
  const { text } = draft;
  const { pending, value, problems } = useAnswer(parse, text);
  useEffect(() => {
    const present = useDraft.getState().draft;
    if (pending || !value || text !== present?.text) return;
    if (JSON.stringify(value) !== JSON.stringify(present?.study))
      revise({ study: value, text }, "text");
  }, [pending, value, text]);
  return <Problems problems={problems} />;
}
