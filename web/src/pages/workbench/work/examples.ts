import first from "../../../../../scenarios/lessons/tree-stops-rollback.toml?raw";
import type { Scenario } from "../../../client/protocol/index.ts";
import type { Session } from "../../../session/session.ts";

async function parse(session: Session, text: string): Promise<Scenario> {
  return (await session.connection.call((core) => core.parseScenario(text))).scenario;
}

export const firstExample = (session: Session): Promise<Scenario> => parse(session, first);

export async function allExamples(session: Session): Promise<Scenario[]> {
  const { LESSON_TEXTS } = await import("./lessonTexts.ts");
  return Promise.all(LESSON_TEXTS.map((text) => parse(session, text)));
}
