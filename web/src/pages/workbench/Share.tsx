import { type ReactElement, useCallback } from "react";
import { tellFilesToSend } from "../../traces/wanted.ts";
import { useOpened } from "../../ui/later.tsx";
import { ShareButton } from "../../ui/ShareButton.tsx";
import { useResult } from "../../ui/useResult.ts";
import { inBackground } from "../../worker/connection.ts";
import { useWorkspace, useWorkspaceState } from "../../workspace/context.ts";
import { lessonLinkTo } from "./work/share.ts";

/** A script with narration of the user's own is a lesson being written, and is shared as one. */
export function Share({ makeLink }: { makeLink: () => Promise<string> }): ReactElement {
  const workspace = useWorkspace();
  const script = useWorkspaceState(({ work }) => work?.scenario.script ?? "");
  const opened = useOpened();
  const isLesson = useCallback(
    () => workspace.session.connection.call((core) => core.hasOwnWords(script)),
    [workspace, script],
  );
  // The bundled lessons are not fetched before the page's first step.
  const { value } = useResult(useCallback(async () => opened && isLesson(), [opened, isLesson]));
  const linkToSend = async (): Promise<string> => {
    inBackground(tellFilesToSend(workspace.session.connection, [script]));
    return (await isLesson()) ? lessonLinkTo(workspace) : makeLink();
  };
  return (
    <ShareButton
      opens={value ? "this as a lesson" : "this scenario at this step"}
      makeLink={linkToSend}
    />
  );
}
