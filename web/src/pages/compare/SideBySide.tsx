import { Pencil, Plus, SlidersHorizontal } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { useStore } from "zustand";
import { COMPARE, formatLink } from "../../client/link.ts";
import { describeProblem } from "../../client/problem.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { transportShortcuts } from "../../player/keys.ts";
import { Scrubber } from "../../player/Scrubber.tsx";
import { SpeedSelect, Transport } from "../../player/Transport.tsx";
import { clickerShortcuts, StrideButton } from "../../present/clicker.tsx";
import { SessionContext } from "../../session/context.ts";
import { OfferedTraces } from "../../traces/OfferedTraces.tsx";
import { tellFilesToSend } from "../../traces/wanted.ts";
import { Button } from "../../ui/Button.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { currentPage, onNavigate } from "../../ui/route.ts";
import { ShareButton } from "../../ui/ShareButton.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";
import { useView } from "../../ui/view.ts";
import { inBackground } from "../../worker/connection.ts";
import { MOST_VARIANTS, nextVariant } from "./comparison.ts";
import { Desk } from "./desk.ts";
import { ScriptDialog, VaryDialog } from "./dialogs.tsx";
import { Differences } from "./Differences.tsx";
import { MetricTable } from "./MetricTable.tsx";
import { CurrentLine, Outcomes, Parting } from "./Outcomes.tsx";
import { VariantCard } from "./VariantCard.tsx";
import type { DeskProps } from "./variants.ts";
import "./side-by-side.css";
import "./tables.css";

export default function SideBySide(): ReactElement {
  const [desk] = useState(() => new Desk());
  useEffect(() => {
    const open = (): void => {
      if (currentPage() === COMPARE) inBackground(desk.open(location.hash));
    };
    open();
    const stop = onNavigate(open);
    return () => {
      stop();
      desk.close();
    };
  }, [desk]);
  const { opened, refusal } = useStore(desk.store);
  const fault = useStore(desk.lockstep.store, (state) => state.fault);
  if (opened) return <Comparing desk={desk} {...opened} />;
  const reasons = refusal
    .map((problem) => describeProblem(problem))
    .map(({ cause, fix }) => `${cause} ${fix}`);
  if (fault !== null) reasons.push(`The simulator stopped (${fault}). Reload the page.`);
  return (
    <>
      <AppHeader />
      <main className="placeholder">
        <h1 className={reasons.length > 0 ? undefined : "visually-hidden"}>
          {reasons.length > 0 ? "This comparison could not be opened" : "Compare"}
        </h1>
        {reasons.map((reason) => (
          <p key={reason} role="alert">
            <Prose text={reason} />
          </p>
        ))}
        {reasons.length > 0 ? (
          <a href={formatLink({ page: COMPARE })}>See the comparisons</a>
        ) : (
          "Starting the machines…"
        )}
      </main>
    </>
  );
}

function Comparing(props: DeskProps): ReactElement {
  const { desk, comparison, catalog } = props;
  const { scenario, description, variants } = comparison;
  const { lockstep } = desk;
  const members = useStore(lockstep.members);
  const [dialog, setDialog] = useState<"vary" | "script" | null>(null);
  const presenting = useView() === "present";
  // On the page, the page keys and the upright arrows scroll to the results.
  useShortcuts([
    ...(presenting ? clickerShortcuts(lockstep) : []),
    ...Object.values(transportShortcuts(lockstep)),
  ]);
  const pauseAndLink = (): Promise<string> => {
    lockstep.pause();
    return desk.link();
  };
  const linkToSend = (): Promise<string> => {
    inBackground(tellFilesToSend(lockstep.connection, [scenario.script]));
    return pauseAndLink();
  };
  const title = scenario.title || "Comparison";
  return (
    <SessionContext value={lockstep}>
      <title>{`${title} · Compare · Offchip`}</title>
      <AppHeader makeLink={pauseAndLink} showTools={<StrideButton />}>
        <div className="compare-tools">
          <Button tone="quiet" icon={Pencil} onClick={() => setDialog("script")}>
            Script
          </Button>
          <Button tone="quiet" icon={SlidersHorizontal} onClick={() => setDialog("vary")}>
            Vary
          </Button>
          <Button
            tone="quiet"
            icon={Plus}
            disabled={variants.length >= MOST_VARIANTS}
            onClick={() => desk.edit({ variants: [...variants, nextVariant(variants, catalog)] })}
          >
            Add variant
          </Button>
          <ShareButton opens="this comparison at this step" makeLink={linkToSend} />
        </div>
      </AppHeader>
      <main className="side-by-side">
        <div className="compare-screen">
          <div className="compare-head">
            <h1>{title}</h1>
            <p className="muted">{description}</p>
            <Parting {...props} />
          </div>
          <div className="variants" data-count={members.length}>
            {members.map((member, index) => (
              <SessionContext key={index} value={member}>
                <VariantCard {...props} index={index} />
              </SessionContext>
            ))}
          </div>
          <section className="player panel" aria-label="Player">
            <div className="player-controls">
              <Transport />
              <CurrentLine {...props} />
              <Scrubber />
              <SpeedSelect />
            </div>
          </section>
        </div>
        <section className="compare-results panel" aria-label="Results" tabIndex={0}>
          <Outcomes {...props} />
          <Differences {...props} />
          <MetricTable {...props} />
        </section>
      </main>
      <OfferedTraces
        scenario={scenario}
        onNew={(trace) => desk.addTrace(trace)}
        onRewrite={(rewrite) => desk.runAgain(rewrite(scenario.script))}
      />
      {dialog === "vary" && <VaryDialog {...props} onClose={() => setDialog(null)} />}
      {dialog === "script" && <ScriptDialog {...props} onClose={() => setDialog(null)} />}
    </SessionContext>
  );
}
