import { useEffect, useState } from "react";
import { useSession, useSessionState } from "../../session/context.ts";
import type { Run } from "../../session/state.ts";
import { inBackground } from "../../worker/connection.ts";
import type { Answer } from "./answers.ts";
import { answersIn } from "./examine.ts";

/** The answers to the questions of the session's run, or null until they are known. */
export function useAnswers(): Answer[] | null {
  const session = useSession();
  const run = useSessionState((state) => state.run);
  const [known, setKnown] = useState<{ run: Run; answers: Answer[] } | null>(null);
  useEffect(() => {
    if (!run || (run.progress.state === "running" && !run.cancelled)) return;
    let current = true;
    inBackground(answersIn(session, run).then((answers) => current && setKnown({ run, answers })));
    return () => {
      current = false;
    };
  }, [session, run]);
  return known?.run === run ? known.answers : null;
}
