const FILES = import.meta.glob<string>("../../../../scenarios/comparisons/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** By name, in the order of the numbers that their files start with. */
export const BUNDLED_COMPARISONS = new Map(
  Object.entries(FILES).map(([path, text]) => [path.replace(/^.*\/(\d+-)?|\.toml$/g, ""), text]),
);
