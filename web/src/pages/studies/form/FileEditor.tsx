import { type ReactElement, useEffect } from "react";
import type { Study } from "../../../client/protocol/index.ts";
import { Problems } from "../Problems.tsx";
import { desk, useAnswer } from "../run/desk.ts";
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
  const { asked, value, problems } = useAnswer(parse, draft.text);
  useEffect(() => {
    const present = useDraft.getState().draft;
    if (
      !value ||
      asked !== present?.text ||
      JSON.stringify(value) === JSON.stringify(present?.study)
    )
      return;
    revise({ study: value, text: asked }, "text");
  }, [asked, value]);
  return <Problems problems={problems} />;
}
