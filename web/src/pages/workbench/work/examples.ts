import first from "../../../../../scenarios/lessons/tree-stops-rollback.toml?raw";
import type { Scenario } from "../../../client/protocol/index.ts";
import type { Session } from "../../../session/session.ts";

export interface ExampleGroup {
  title: string;
  scenarios: Scenario[];
}

export async function firstExample(session: Session): Promise<Scenario> {
  return (await session.connection.call((core) => core.parseScenario(first))).scenario;
}

/** The lessons, by chapter and in the course's order. */
export async function allExamples(session: Session): Promise<ExampleGroup[]> {
  const { CHAPTERS, readLessons } = await import("../../../course/course.ts");
  const scenarios = await readLessons(session.connection);
  return CHAPTERS.map(({ title, lessons }) => ({
    title,
    scenarios: lessons.flatMap(({ name }) => scenarios.get(name) ?? []),
  }));
}
