// The course: the order of the bundled lessons, and their scenarios.
import outline from "../../../scenarios/course.json";
import { LESSON_TEXTS } from "../bundled/lessons.ts";
import type { Scenario } from "../client/protocol/index.ts";
import type { Connection } from "../worker/connection.ts";

export interface LessonEntry {
  name: string;
  /** What the lesson answers. */
  question: string;
  /** The lessons to take first. */
  needs: string[];
  /** The title of a table of the security matrix, with which it ends. */
  matrix?: string;
}

export interface Chapter {
  title: string;
  summary: string;
  lessons: LessonEntry[];
}

const isBundled = (name: string): boolean => LESSON_TEXTS.has(name);

/** A host may remove lesson files, and the course then closes up. */
export const CHAPTERS: Chapter[] = outline.chapters
  .map((chapter: Chapter) => ({
    ...chapter,
    lessons: chapter.lessons
      .filter(({ name }) => isBundled(name))
      .map((lesson) => ({ ...lesson, needs: lesson.needs.filter(isBundled) })),
  }))
  .filter(({ lessons }) => lessons.length > 0);

export const COURSE: LessonEntry[] = CHAPTERS.flatMap(({ lessons }) => lessons);

export type Lessons = ReadonlyMap<string, Scenario>;

let parsed: Lessons | undefined;

/** Every bundled lesson's scenario, by name. */
export async function readLessons(connection: Connection): Promise<Lessons> {
  parsed ??= new Map(
    await Promise.all(
      [...LESSON_TEXTS].map(async ([name, text]) => {
        const { scenario } = await connection.call((core) => core.parseScenario(text));
        return [name, scenario] as const;
      }),
    ),
  );
  return parsed;
}
