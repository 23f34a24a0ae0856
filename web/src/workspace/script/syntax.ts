import type { Catalog, CommandInfo } from "../../client/protocol/index.ts";

export interface Token {
  from: number;
  to: number;
  style: "command" | "attack" | "text" | "number" | "prose" | "comment";
}

/** The command whose name is the longest match for the start of a line. */
export function commandOf(line: string, commands: CommandInfo[]): CommandInfo | undefined {
  const words = `${line.trim().toLowerCase().replace(/\s+/g, " ")} `;
  const matching = commands.filter(({ name }) => words.startsWith(`${name} `));
  return matching.sort((a, b) => b.name.length - a.name.length)[0];
}

/** Colours only. The core decides what a line means. */
export function tokenise(line: string, catalog: Catalog): Token[] {
  const command = commandOf(line, catalog.commands);
  const nameLength = command?.name.split(" ").length ?? 0;
  const tokens: Token[] = [];
  const pieces = line.matchAll(/#.*|"(?:\\.|[^"\\])*"?|[^\s"#=]+/g);
  for (const [position, { 0: word, index: from }] of [...pieces].entries()) {
    if (command?.name === "say" && position === 1) {
      return [...tokens, { from, to: line.length, style: "prose" }];
    }
    const nameStyle = command?.group === "Attacks" ? "attack" : "command";
    const style = position < nameLength ? nameStyle : styleOf(word);
    if (style) tokens.push({ from, to: from + word.length, style });
  }
  return tokens;
}

function styleOf(word: string): Token["style"] | null {
  if (word.startsWith("#")) return "comment";
  if (word.startsWith('"')) return "text";
  return /^\d/.test(word) ? "number" : null;
}
