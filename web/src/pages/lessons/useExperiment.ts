import { useMemo, useState } from "react";
import type { Scenario } from "../../client/protocol/index.ts";
import { useSession } from "../../session/context.ts";
import { Hands, type Rewrite } from "../../session/hands.ts";
import { currentLine } from "../../session/state.ts";

interface Experiment {
  hands: Hands;
  /** What the reader has added, or null while the lesson's own run is on screen. */
  lines: string[] | null;
  leave: () => void;
}

/** An attack in a lesson runs the script up to the line on screen, and leaves the lesson as it is. */
export function useExperiment(scenario: Scenario | undefined): Experiment {
  const session = useSession();
  const [tried, setTried] = useState<{ script: string; leftAt: number } | null>(null);
  const hands = useMemo(() => {
    const rewrite: Rewrite = (script, options) => {
      const { step } = session.state;
      setTried((before) => ({ script, leftAt: before?.leftAt ?? step }));
      if (scenario) session.load({ ...scenario, script }, options);
    };
    return new Hands(session, rewrite, (script) =>
      script === scenario?.script
        ? script.split("\n").slice(0, currentLine(session.state)).join("\n")
        : script,
    );
  }, [session, scenario]);
  const leave = (): void => {
    if (scenario && tried) session.load(scenario, { at: { step: tried.leftAt }, play: false });
    setTried(null);
  };
  const own = scenario?.script.split("\n") ?? [];
  return {
    hands,
    leave,
    lines: tried && tried.script.split("\n").filter((line) => !own.includes(line)),
  };
}
