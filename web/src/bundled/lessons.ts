import { byName } from "./names.ts";

const FILES = import.meta.glob<string>("../../../scenarios/lessons/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Each bundled lesson's file, by its name without ".toml". */
export const LESSON_TEXTS = byName(FILES);
