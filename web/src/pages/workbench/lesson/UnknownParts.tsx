import { type ReactElement, useMemo } from "react";
import { useSession, useSessionState } from "../../../session/context.ts";
import { isOutdated } from "../../../session/state.ts";
import { partsOnStage, unknownParts } from "../../../stage/parts/names.ts";
import { ScriptWarning } from "./ScriptWarning.tsx";

/** Only the stage knows its parts, so the core cannot refuse a `show` that names another. */
export function UnknownParts(): ReactElement | null {
  const { store } = useSession();
  const cues = useSessionState((state) =>
    isOutdated(state) ? undefined : state.run?.overview.cues,
  );
  const warning = useMemo(() => {
    const { frame } = store.getState();
    const shows = cues?.filter((cue) => cue.kind === "show") ?? [];
    if (!frame || shows.length === 0) return null;
    const [name] = unknownParts(
      shows.flatMap(({ parts }) => parts),
      frame,
    );
    if (name === undefined) return null;
    const line = shows.find(({ parts }) => parts.includes(name))?.line;
    const known = partsOnStage(frame).join(", ");
    return { line, text: `This machine has no part \`${name}\` to outline. It has ${known}.` };
  }, [store, cues]);
  return warning && <ScriptWarning {...warning} />;
}
