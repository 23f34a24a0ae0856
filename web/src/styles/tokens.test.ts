import { rgb } from "d3";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";

const css = readFileSync(new URL("tokens.css", import.meta.url), "utf8");
const KINDS = ["plaintext", "ciphertext", "counter", "mac", "tree", "attack", "control"];
const INKS = [
  ...KINDS.map((kind) => [`${kind}-text`, `${kind}-soft`]),
  ...["accent", "good", "bad", "warning", "trusted"].map((name) => [name, `${name}-soft`]),
  ["text", "surface-hover"],
  ["text-muted", "surface-hover"],
];

describe.each([
  ["light", 1],
  ["dark", 2],
])("the %s theme", (_, side) => {
  function luminance(token: string) {
    const { r, g, b } = rgb(new RegExp(`--${token}: light-dark\\((.+), (.+)\\)`).exec(css)![side]!);
    const linear = (byte: number) =>
      byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4;
    return 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
  }

  test.each(INKS)("--%s meets WCAG AA on --%s and on every surface", (ink, soft) => {
    const grounds = [soft, "page", "surface", "surface-raised", "surface-sunken", "text-inverse"];
    for (const ground of grounds) {
      const [a, b] = [luminance(ink) + 0.05, luminance(ground) + 0.05];
      expect(Math.max(a / b, b / a), ground).toBeGreaterThanOrEqual(4.5);
    }
  });
});
