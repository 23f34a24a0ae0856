// A seeded mutator of text, for the parsers that cargo-fuzz cannot reach.
import { randomInt, randomLcg } from "d3";

/** Gives endless variants of the samples, made of their own pieces and of `tokens`. */
export function mutator(seed: number, samples: string[], tokens: string[]) {
  const source = randomInt.source(randomLcg(seed));
  const below = (end: number) => source(end)();
  const pick = (items: string[]) => items[below(items.length)];
  const piece = (text: string) => text.slice(below(text.length)).slice(0, 1 + below(80));
  const insertions = [
    () => "",
    () => pick(tokens),
    () => pick(tokens).repeat(below(300)),
    () => piece(pick(samples)),
    () => String.fromCharCode(below(below(2) ? 128 : 65536)),
  ];
  return () => {
    let text = pick(samples);
    for (let changes = 1 + below(4); changes > 0; changes--) {
      const at = below(text.length + 1);
      const removed = below(2) ? 0 : below(below(8) ? 4 : text.length);
      text = text.slice(0, at) + insertions[below(insertions.length)]() + text.slice(at + removed);
    }
    return text;
  };
}
