import former from "../../../scenarios/former-sentences.txt?raw";
import { byName } from "./names.ts";

const FILES = import.meta.glob<string>("../../../scenarios/lessons/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Each bundled lesson's file, by its name without ".toml". */
export const LESSON_TEXTS = byName(FILES);

/** Every sentence that a link may name. */
export const NAMED_TEXTS = [...LESSON_TEXTS.values(), former];
