// What a lesson has introduced by a scene, and what that scene uses.
import { PICTURES } from "../client/pictures.ts";
import type { Scene } from "./scenes.ts";
import { scenesOf } from "./scenes.ts";
import type { Run } from "./state.ts";

type Extent = Parameters<typeof scenesOf>[0] & Pick<Run, "overview">;

interface Attention {
  introduced: string[];
  /** Nothing fades unless the scene shows some part, and all its lines have key steps. */
  involved: string[] | undefined;
}

/** A hurried line is seen only at its last key step. */
function partsOf({ overview }: Extent, { parts, commands }: Scene): string[] {
  const seen = commands.flatMap(({ line, hurried }) =>
    overview.keySteps.filter((key) => key.line === line).slice(hurried ? -1 : 0),
  );
  return [...parts, ...seen.flatMap((key) => key.parts)];
}

/** Null where lines run without key steps, since any part may then be in use. */
export function attentionIn(run: Extent, scene: Scene): Attention | null {
  const scenes = scenesOf(run).filter(({ first }) => first <= scene.first);
  const lastTold = run.overview.keySteps.at(-1)?.step ?? 0;
  if (scenes.some(({ commands }) => commands.some(({ last }) => last > lastTold))) return null;
  return {
    introduced: scenes.flatMap((one) => partsOf(run, one)),
    involved: scene.parts.some((part) => !PICTURES.includes(part))
      ? partsOf(run, scene)
      : undefined,
  };
}
