import { formatLink, LAB, type Link, parseLink } from "../../client/link.ts";
import type { Anchor } from "../../client/position.ts";
import { inputError } from "../../client/problem.ts";
import type { Scenario } from "../../client/protocol/index.ts";
import { type Lessons, readLessons } from "../../course/course.ts";
import type { Connection } from "../../worker/connection.ts";

export interface OpenLesson {
  /** Null for a lesson that came in its link. */
  name: string | null;
  scenario: Scenario;
  /** Which of its variants is to run, from 1; 0 for the lesson as written. */
  variant: number;
  link: Link;
}

export interface Arrival {
  lessons: Lessons;
  /** Null at the gallery. */
  lesson: OpenLesson | null;
}

/** What a fragment under `#/lessons` names. Throws `InputError` if that is nothing. */
export async function arrive(connection: Connection, fragment: string): Promise<Arrival> {
  const link = parseLink(fragment);
  const lessons = await readLessons(connection);
  const { packed, page, params } = link;
  const variant = Number(params?.variant ?? 0);
  if (packed !== undefined) {
    const { scenario } = await connection.call((core) => core.unpackScenario(packed));
    return { lessons, lesson: { name: null, scenario, variant, link } };
  }
  const name = page.split("/")[1];
  if (!name) return { lessons, lesson: null };
  const scenario = lessons.get(name);
  if (!scenario) {
    const cause = `There is no lesson called “${name.slice(0, 40)}”.`;
    throw inputError(cause, "The link may have been cut short.", { in: "link" });
  }
  return { lessons, lesson: { name, scenario, variant, link } };
}

/** The same lesson at a place, under a variant. */
export function linkInto({ link }: OpenLesson, variant: number, at?: Anchor): Link {
  const params: Record<string, string> = variant ? { variant: String(variant) } : {};
  if (link.params?.from) params.from = link.params.from;
  return { page: link.page, packed: link.packed, at, params };
}

/** The lab, at work on the machine of a lesson that came in its link. */
export const labLink = ({ link }: OpenLesson): string =>
  formatLink({ page: LAB, packed: link.packed, params: { search: "1" } });

/** The whole address of the lesson's start. */
export function shareLink(lesson: OpenLesson): string {
  return formatLink(linkInto(lesson, lesson.variant), location.href);
}
