import { useEffect, useState } from "react";
import { formatLink, positionIn } from "../../client/link.ts";
import type { Scenario } from "../../client/protocol/index.ts";
import { useSession } from "../../session/context.ts";
import { type Variant, variantsOf } from "../../session/scenes.ts";
import { Session } from "../../session/session.ts";
import { anchorOnScreen } from "../../session/state.ts";
import { inBackground } from "../../worker/connection.ts";
import { linkInto, type OpenLesson } from "./arrival.ts";
import { runThrough, withVariant } from "./examine.ts";
import { keepProgress } from "./progress.ts";

/** Browsers limit how often a page may rewrite its address. */
const REWRITE_AFTER_MS = 150;

export interface Running {
  scenario: Scenario;
  variant: Variant | undefined;
}

/** Only a run says what variants a lesson has. */
async function choose({ scenario, variant: number }: OpenLesson, probe: Session): Promise<Running> {
  // A copy, so that this visit's run is told from an earlier one of the same lesson.
  if (!number) return { scenario: { ...scenario }, variant: undefined };
  const run = await runThrough(probe, scenario);
  probe.close();
  const variant = "overview" in run ? variantsOf(run)[number - 1] : undefined;
  return { scenario: withVariant({ ...scenario }, variant), variant };
}

/** Loads the lesson into the session, and keeps the address on the step that is shown. */
export function useLessonRun(lesson: OpenLesson): Running | null {
  const session = useSession();
  const [running, setRunning] = useState<Running | null>(null);
  useEffect(() => {
    const probe = new Session();
    let current = true;
    const start = (chosen: Running): void => {
      if (!current) return;
      const at = positionIn(lesson.link);
      session.load(chosen.scenario, { at, selection: null, play: false });
      setRunning(chosen);
    };
    inBackground(choose(lesson, probe).then(start));
    return () => {
      current = false;
      probe.close();
    };
  }, [session, lesson]);

  useEffect(() => {
    if (!running) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let address = location.hash;
    const rewrite = (): void => {
      // The reader may have gone elsewhere meanwhile.
      if (location.hash !== address) return;
      const variant = running.variant ? lesson.variant : 0;
      const at = anchorOnScreen(session.state);
      history.replaceState(null, "", formatLink(linkInto(lesson, variant, at)));
      address = location.hash;
      // Looking at the opening does not forget the place.
      if (at) keepProgress(lesson, { at: at === "end" ? undefined : at });
    };
    const rewriteNow = (): void => {
      clearTimeout(timer);
      timer = undefined;
      if (session.state.run?.scenario === running.scenario && !session.state.arriving) rewrite();
    };
    const stop = session.store.subscribe(() => {
      // Not put off by further steps, or a reload in a quick scene would go back to its start.
      timer ??= setTimeout(rewriteNow, REWRITE_AFTER_MS);
    });
    // A click may follow a link, and Back should then return to this very step.
    const onClick = ({ target }: MouseEvent): void => {
      if (target instanceof Element && target.closest("a")) rewriteNow();
    };
    document.addEventListener("click", onClick);
    return () => {
      clearTimeout(timer);
      stop();
      document.removeEventListener("click", onClick);
    };
  }, [session, lesson, running]);
  return running;
}
