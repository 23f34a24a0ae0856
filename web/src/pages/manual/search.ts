import { CHAPTERS, type Section, sectionsOf } from "./manual.ts";

/** A shorter word must stand whole, or "MAC" would find every machine. */
const SHORTEST_PREFIX = 4;
const HEADING_WEIGHT = 100;
/** More would put the reference's long tables before the pages that explain. */
const MOST_MENTIONS = 3;
const EXCERPT = { before: 60, after: 120 };

function patternFor(word: string): RegExp {
  const literal = word.replace(/[^\w]/g, "\\$&");
  return new RegExp(
    `(?<![a-z])${literal}${word.length < SHORTEST_PREFIX ? "s?(?![a-z])" : ""}`,
    "gi",
  );
}

const withoutMarkup = (text: string): string =>
  text.replace(/\]\(.*?\)|[[*`|]|-{3,}/g, "").replace(/\s+/g, " ");

function excerptOf(text: string, pattern: RegExp): string {
  const at = Math.max(text.search(pattern), 0);
  const [from, to] = [
    text.lastIndexOf(" ", at - EXCERPT.before),
    text.indexOf(" ", at + EXCERPT.after),
  ];
  return `${from > 0 ? "…" : ""}${text.slice(from + 1, to < 0 ? undefined : to)}${to < 0 ? "" : "…"}`;
}

/** The sections that hold every word: first those that have them in their heading, then by how often. */
export function search(query: string): { section: Section; excerpt: string }[] {
  const patterns = query.split(/\s+/).filter(Boolean).map(patternFor);
  const [first] = patterns;
  if (!first) return [];
  const times = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return CHAPTERS.flatMap(({ pages }) => pages.flatMap(({ name }) => sectionsOf(name)))
    .map((section) => {
      const text = withoutMarkup(section.text);
      const scores = patterns.map(
        (word) =>
          HEADING_WEIGHT * times(section.title, word) + Math.min(times(text, word), MOST_MENTIONS),
      );
      return { section, text, score: Math.min(...scores) };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ section, text }) => ({ section, excerpt: excerptOf(text, first) }));
}
