// What `import … from "offchip"` gives a Node script. Every name here is a promise to users.
export type { Core, Simulation } from "../web/src/client/core.ts";
export {
  formatLink,
  type Link,
  packScenario,
  parseLink,
  unpackScenario,
} from "../web/src/client/link.ts";
export { describeProblem, InputError } from "../web/src/client/problem.ts";
export type * from "../web/src/client/protocol/index.ts";
export { runScenario } from "../web/src/client/run.ts";
export type { ScenarioInit } from "../web/src/client/scenario-init.ts";
export { openCore } from "./client.ts";
export { readScenario } from "./scenario.ts";
export { supplyTraces } from "./trace-run.ts";
