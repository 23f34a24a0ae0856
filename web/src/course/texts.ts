const FILES = import.meta.glob<string>("../../../scenarios/lessons/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Each bundled lesson's file, by its name without ".toml". */
export const LESSON_TEXTS: ReadonlyMap<string, string> = new Map(
  Object.entries(FILES).map(([path, text]) => [path.replace(/^.*\/|\.toml$/g, ""), text]),
);
