// The core's interface as TypeScript sees it. Calls are synchronous; refusals throw `InputError`.
import type {
  Analysis,
  Assignment,
  Catalog,
  EventKind,
  Explanation,
  Frame,
  Game,
  MatrixTable,
  Overview,
  Paper,
  Place,
  Progress,
  Report,
  Scenario,
  ScenarioFile,
  SearchOptions,
  SearchReport,
  Study,
  StudyFile,
} from "./protocol/index.ts";
import type { ScenarioInit } from "./scenario-init.ts";
import type { Traces } from "./traces.ts";

export interface Core {
  readonly traces: Traces;
  catalog(): Catalog;
  parseScenario(text: string): ScenarioFile;
  /** With `text`, the file that it came from, the comments and layout of that file are kept. */
  printScenario(scenario: ScenarioInit, text?: string): string;
  parseStudy(text: string): StudyFile;
  printStudy(study: Study, text?: string): string;
  parsePaper(text: string): Paper;
  parseAssignment(text: string): Assignment;
  analyse(scenario: ScenarioInit): Analysis;
  /** What one script line computes, on real bytes. */
  explain(scenario: ScenarioInit, line: number): Explanation;
  /** Runs every bundled attack against every scheme, and against one's `own` settings. */
  securityMatrix(own?: Scenario["set"]): MatrixTable[];
  /** The one of those tables that has this title. */
  matrixTable(title: string): MatrixTable | null;
  /** Begins the attack finder's search of a scenario's machine. The script is not used. */
  search(scenario: ScenarioInit, options: SearchOptions): Search;
  /** The finder's moves made by hand: `moves` are the names of the offers that were taken. */
  game(scenario: ScenarioInit, moves: string[]): Game;
  /** Compresses text into characters that are safe in a link's fragment. */
  pack(text: string): string;
  unpack(packed: string): string;
  /** `seekable` keeps checkpoints, which `frame` needs to be quick. */
  load(scenario: ScenarioInit, options: { seekable: boolean }): Simulation;
  heapBytes(): number;
  /** For benchmarks: so many pads and hashes, with nothing around them. */
  bareCipherCalls(pads: number, hashes: number): void;
}

export interface Search {
  /** Works for about as long as so many moves take on a small machine's memory. */
  advance(moves: number): SearchReport;
  free(): void;
}

export interface Simulation {
  /** Runs at most `units` more atomic units of the first pass. */
  advance(units: number): Progress;
  report(): Report;
  overview(): Overview;
  /** Any step that the first pass has reached. With `byKeys`, a line's end tells its last key step. */
  frame(step: number, selection: Place | null, byKeys?: boolean): Frame;
  /** The nearest step of that kind after or before `step`. */
  find(kind: EventKind, step: number, direction: "next" | "previous"): number | null;
  free(): void;
}
