import { formatLink, LESSONS, WORKBENCH } from "../../../client/link.ts";
import { anchorOf } from "../../../client/position.ts";
import type { Scenario } from "../../../client/protocol/index.ts";
import type { Session } from "../../../session/session.ts";
import { dismiss, type Notice, notify } from "../../../ui/notices.ts";
import { runsAlike, type Workspace } from "../../../workspace/workspace.ts";

/** The address that restores the scenario, step and selection as they are now. */
export async function linkTo({ session, work }: Workspace): Promise<string> {
  if (!work) return formatLink({ page: WORKBENCH }, location.href);
  const { run, step, selection } = session.state;
  const finished = run?.progress.state === "finished" && runsAlike(run.scenario, work.scenario);
  const digest = finished ? run.report.digest : undefined;
  const packed = await session.connection.call((core) => core.packScenario(work.scenario));
  const at = anchorOf(step, run);
  return formatLink({ page: WORKBENCH, packed, at, selection, digest }, location.href);
}

/** The address that plays the scenario as a lesson. */
export async function lessonLinkTo({ session, work }: Workspace): Promise<string> {
  const packed =
    work && (await session.connection.call((core) => core.packScenario(work.scenario)));
  return formatLink({ page: LESSONS, packed: packed ?? undefined }, location.href);
}

/** Once a link's scenario has run, warns if its result is not the one that the sender saw. */
export function checkDigest(session: Session, scenario: Scenario, digest: string): void {
  const stop = session.store.subscribe(({ run }) => {
    if (run?.scenario !== scenario || run.progress.state === "running") return;
    stop();
    if (run.report.digest === digest) return;
    const notice: Notice = {
      tone: "warning",
      title: "This run's result differs from the one that was shared.",
      detail: `The link was made by another version of Offchip, or with other inputs. You are seeing what version ${run.report.version} computes.`,
    };
    notify(notice);
    const leave = session.store.subscribe((later) => {
      if (later.run && runsAlike(later.run.scenario, scenario)) return;
      leave();
      dismiss(notice);
    });
  });
}
