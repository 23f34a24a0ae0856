const FILES = import.meta.glob<string>("../../../../../scenarios/lessons/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const LESSON_TEXTS = Object.values(FILES);
