import { type ReactElement, useEffect } from "react";
import type { Problem, Study } from "../../../client/protocol/index.ts";
import { desk, useAnswer } from "../../../sweep/desk.ts";
import { type Draft, fileOf, readText, typeText } from "../work/draft.ts";
import { Code } from "./controls.tsx";

/** The study as its file. While the text has a mistake, the study stays as it last was. */
export function FileEditor({ draft }: { draft: Draft }): ReactElement {
  const printed = useAnswer(fileOf, draft).value;
  const shown = draft.ahead === "form" ? printed : (draft.text ?? printed);
  return <Code label="Study file" value={shown ?? ""} onChange={typeText} />;
}

const parse = async (text?: string): Promise<Study | undefined> =>
  text === undefined ? undefined : (await desk.call((core) => core.parseStudy(text))).study;

/** Reads the typed file into the study, whichever editor is showing, and gives its mistakes. */
export function useTypedFile({ text, ahead }: Draft): Problem[] | undefined {
  const unread = ahead === "text" ? text : undefined;
  const { pending, value, problems } = useAnswer(parse, unread);
  useEffect(() => {
    if (!pending && value && unread !== undefined) readText(unread, value);
  }, [pending, value, unread]);
  return unread === undefined ? undefined : problems;
}
