// Runs one rollback attack against every memory protection that the core declares.
// In a checkout, after `npm run build`: node examples/compare-protections.js
import { InputError, openCore, runScenario } from "offchip";

const script = `
write 0x40 "balance=100"
flush all
capture before memory
write 0x40 "balance=5"
flush all
replay before
read 0x40
`;

const core = await openCore();
const setting = core.catalog().settings.find(({ key }) => key === "memory.protection");

for (const { value } of setting?.choices ?? []) {
  const set = { "memory.protection": value };
  try {
    const { results, metrics } = runScenario(core, {
      title: "Rollback",
      preset: "classroom",
      seed: "1",
      script,
      set,
    });
    console.log(`${value}: ${results.at(-1)?.outcome}, ${metrics["memory.reads"]} memory reads`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.log(`${value}: ${error.message}`);
  }
}
