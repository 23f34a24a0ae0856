import type { Command } from "../command.ts";
import { attack } from "./attack.ts";
import { explain } from "./explain.ts";
import { grade } from "./grade.ts";
import { link } from "./link.ts";
import { list } from "./list.ts";
import { matrix } from "./matrix.ts";
import { reproduce } from "./reproduce.ts";
import { run } from "./run.ts";
import { serve } from "./serve.ts";
import { sweep } from "./sweep.ts";
import { trace } from "./trace.ts";

/** In the order of the help. */
export const COMMANDS: readonly Command[] = [
  serve,
  run,
  explain,
  trace,
  sweep,
  reproduce,
  matrix,
  attack,
  grade,
  link,
  list,
];
