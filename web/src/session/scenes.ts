// A script's `say` and `ask` lines cut its run into scenes. The other cues belong to the scene
// that they stand in.
import type { Cue } from "../client/protocol/index.ts";
import type { Run, SessionState } from "./state.ts";

export type Spoken = Extract<Cue, { kind: "say" | "ask" }>;
export type Question = Extract<Cue, { kind: "ask" }>;
export type Variant = Extract<Cue, { kind: "variant" }>;

/** Consecutive steps, with both ends included. */
export interface Stretch {
  first: number;
  last: number;
}

export interface SceneLine extends Stretch {
  line: number;
  text: string;
  hurried: boolean;
}

/** It ends with its last command, and so leaves out any `expect` that follows. */
export interface Scene extends Stretch {
  /** Null for commands that come before any narration. */
  spoken: Spoken | null;
  commands: SceneLine[];
  parts: string[];
  metrics: string[];
}

type Extent = Pick<Run, "scenario" | "overview" | "progress">;

const known = new WeakMap<Extent, Scene[]>();

function cut({ scenario, overview, progress }: Extent): Scene[] {
  const script = scenario.script.split("\n");
  const cues = new Map(overview.cues.map((cue) => [cue.line, cue]));
  const end = progress.steps - (progress.state === "finished" ? 1 : 0);
  const stretches = new Map(
    overview.lines.map(({ line, step }, index) => {
      const next = overview.lines[index + 1]?.step ?? end + 1;
      return [line, { first: step, last: next - 1 }];
    }),
  );
  const checks = new Set(
    overview.lines.filter(({ group }) => group === "Checks").map(({ line }) => line),
  );
  let scene: Scene = { spoken: null, first: 1, last: 0, commands: [], parts: [], metrics: [] };
  let hurried = false;
  const scenes = [scene];
  for (const [index, source] of script.entries()) {
    const [line, text] = [index + 1, source.trim()];
    const [cue, stretch] = [cues.get(line), stretches.get(line)];
    if (cue?.kind === "say" || cue?.kind === "ask") {
      if (!stretch) break;
      scene = { spoken: cue, ...stretch, commands: [], parts: [], metrics: [] };
      scenes.push(scene);
      hurried = false;
    } else if (cue?.kind === "show") {
      scene.parts = [...new Set([...scene.parts, ...cue.parts])];
      scene.metrics = [...new Set([...scene.metrics, ...cue.metrics])];
    } else if (cue?.kind === "hurry") {
      hurried = true;
    } else if (stretch && !checks.has(line)) {
      scene.commands.push({ line, text, hurried, ...stretch });
      scene.last = stretch.last;
    }
  }
  return scenes.filter(({ first, last }) => first <= last);
}

/** The scenes that the run has reached so far. */
export function scenesOf(run: Extent): Scene[] {
  const scenes = known.get(run) ?? cut(run);
  known.set(run, scenes);
  return scenes;
}

export function sceneAt(run: Extent, step: number): Scene | undefined {
  return scenesOf(run).findLast(({ first }) => first <= step);
}

/** The scene of the step on screen. */
export function shownScene({ run, frame }: SessionState): Scene | undefined {
  return run && frame ? sceneAt(run, frame.step) : undefined;
}

export function variantsOf({ overview }: Pick<Run, "overview">): Variant[] {
  return overview.cues.filter((cue) => cue.kind === "variant");
}
