// Most of a lesson's link would be narration that the site already has. A link may name such a
// sentence by its hash instead. Commands and settings always travel whole, and a named sentence
// is still one `say` or `ask` line, so the link's run is the same with or without the sentences.
import type { Core } from "./core.ts";
import { packScenario, unpackScenario } from "./link.ts";
import type { Scenario, ScenarioFile } from "./protocol/index.ts";

/** Up to this length a scenario travels whole, which leaves 300 of 1,000 for the rest of a link. */
const SHORT_ENOUGH = 700;
const SPOKEN = /^(say |ask ")(.{24,}?)("(?: [\w. ]+)?)?$/gm;
const NAMED = /^(say |ask ")~lesson:([0-9a-z]+)("(?: [\w. ]+)?)?$/gm;
const REWORDED = "(The course has reworded this sentence since the link was made.)";
const NAME_LENGTH = 6;

const spokenLines = (text: string): string[] => text.match(/^[ \t]*(?:say|ask)[ \t].*\S/gim) ?? [];

/** FNV-1a. Links depend on it. */
function nameOf(sentence: string): string {
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(sentence)) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(36).slice(-NAME_LENGTH);
}

/** Packs and unpacks scenarios, knowing the sentences of the bundled lessons. */
export class Phrasebook {
  readonly #core: Core;
  readonly #sentences = new Map<string, string>();
  readonly #lines = new Set<string>();

  constructor(core: Core, lessons: Iterable<string>) {
    this.#core = core;
    for (const lesson of lessons) {
      for (const line of spokenLines(lesson)) this.#lines.add(line);
      for (const [, , sentence = ""] of lesson.matchAll(SPOKEN)) {
        this.#sentences.set(nameOf(sentence), sentence);
      }
    }
  }

  pack(scenario: Scenario): string {
    const whole = packScenario(this.#core, scenario);
    if (whole.length <= SHORT_ENOUGH) return whole;
    return packScenario(this.#core, { ...scenario, script: this.#shorten(scenario.script) });
  }

  unpack(packed: string): ScenarioFile {
    const file = unpackScenario(this.#core, packed);
    return { ...file, scenario: { ...file.scenario, script: this.#restore(file.scenario.script) } };
  }

  /** Whether a script says or asks anything that no bundled lesson does. */
  hasOwnWords(script: string): boolean {
    return spokenLines(script).some((line) => !this.#lines.has(line));
  }

  #shorten(script: string): string {
    return script.replace(SPOKEN, (line, start: string, sentence: string, end = "") => {
      const name = nameOf(sentence);
      return this.#sentences.get(name) === sentence ? `${start}~lesson:${name}${end}` : line;
    });
  }

  #restore(script: string): string {
    return script.replace(NAMED, (_, start: string, name: string, end = "") => {
      return `${start}${this.#sentences.get(name) ?? REWORDED}${end}`;
    });
  }
}
