import glossary from "../../../../../scenarios/glossary.json";
import { formatLink } from "../../../client/link.ts";

export interface Term {
  term: string;
  /** Other spellings that narration uses. A plural in "s" is found without being listed. */
  also?: string[];
  meaning: string;
  /** The lesson that shows it best. */
  lesson: string;
}

export interface Piece {
  words: string;
  term?: Term;
}

export const TERMS: Term[] = glossary.terms.toSorted((a, b) => a.term.localeCompare(b.term, "en"));

export const slugOf = ({ term }: Term): string => term.toLowerCase().replaceAll(" ", "-");

export const glossaryLink = (term?: Term): string =>
  formatLink({ page: term ? `glossary/${slugOf(term)}` : "glossary" });

const SPELLINGS = new Map(
  TERMS.flatMap((term) =>
    [term.term, ...(term.also ?? [])].map((spelling) => [spelling.toLowerCase(), term] as const),
  ),
);

// Longest first, so that "counter mode" is not taken for "counter". Code is passed over.
const LONGEST_FIRST = [...SPELLINGS.keys()].sort((a, b) => b.length - a.length).join("|");
const MENTION = new RegExp(`\`[^\`]*\`|(?<![\\w-])(${LONGEST_FIRST})s?(?![\\w-])`, "gi");

/** The text in pieces, with the first mention of each term marked. */
export function findTerms(text: string): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  for (const { 0: words, 1: spelling, index } of text.matchAll(MENTION)) {
    const term = SPELLINGS.get(spelling?.toLowerCase() ?? "");
    if (!term || pieces.some((piece) => piece.term === term)) continue;
    pieces.push({ words: text.slice(done, index) }, { words, term });
    done = index + words.length;
  }
  return [...pieces, { words: text.slice(done) }];
}
