import { Wrench } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { formatLink, WORKBENCH } from "../../client/link.ts";
import { anchorOf } from "../../client/position.ts";
import { rememberLesson } from "../../course/return.ts";
import { useSession, useSessionState } from "../../session/context.ts";
import { ShareButton } from "../../ui/ShareButton.tsx";
import { inBackground } from "../../worker/connection.ts";
import { linkInto, type OpenLesson, shareLink } from "./arrival.ts";
import type { Running } from "./useLessonRun.ts";

interface ToolsProps {
  lesson: OpenLesson;
  running: Running;
}

export function LessonTools({ lesson, running }: ToolsProps): ReactElement {
  return (
    <div className="lesson-tools">
      <WorkbenchLink lesson={lesson} running={running} />
      <ShareButton
        opens="this lesson at its start"
        makeLink={() => Promise.resolve(shareLink(lesson))}
      />
    </div>
  );
}

function WorkbenchLink({ lesson, running: { scenario } }: ToolsProps): ReactElement | null {
  const { connection } = useSession();
  const run = useSessionState(({ run }) => (run?.scenario === scenario ? run : null));
  const step = useSessionState((state) => state.step);
  const [packed, setPacked] = useState<string>();
  useEffect(() => {
    inBackground(connection.call((core) => core.packScenario(scenario)).then(setPacked));
  }, [connection, scenario]);
  if (packed === undefined) return null;
  const at = anchorOf(step, run);
  const here = formatLink(linkInto(lesson, lesson.variant, at));
  return (
    <a
      className="button"
      href={formatLink({ page: WORKBENCH, packed, at })}
      onClick={() => rememberLesson(scenario.title, here)}
    >
      <Wrench aria-hidden /> Open in the workbench
    </a>
  );
}
