import { expect, test } from "vitest";
import { parseLink } from "../../web/src/client/link.ts";
import { file, offchip, offchipJson, scenarioText } from "../testing/offchip.ts";

const scenario = file("link.toml", scenarioText('write 0 "a"\nflush all\nread 0\nread 0x40'));
const linkOf = (...args: string[]) => parseLink(offchip("link", ...args).stdout);

test("a link remembers its step by script line", () => {
  const [{ step }] = offchipJson("run", scenario).results;
  expect(linkOf(scenario, `--step=${step}`).at).toEqual({ line: 3, offset: "end" });
  expect(linkOf(scenario, `--step=${step + 2}`).at).toEqual({ line: 4, offset: 1 });
  expect(linkOf(scenario, "--step=99999").at).toBe("end");
  expect(linkOf(scenario, "--line=3").at).toEqual({ line: 3, offset: 0 });
  expect(offchip("link", scenario, "--line=3", "--step=3").status).toBe(2);
});

test.each(["sort", "mine.csv"])("a step in the trace %s stays a number", (name) => {
  const traced = file("traced.toml", scenarioText(`trace ${name}`));
  expect(linkOf(traced, "--step=50")).toMatchObject({ step: 50, at: undefined });
});
