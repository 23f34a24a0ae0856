/** The texts that `import.meta.glob` found, by their names without folder or extension. */
export function byName(files: Record<string, string>): Map<string, string> {
  return new Map(
    Object.entries(files).map(([path, text]) => [path.replace(/^.*\/|\.toml$/g, ""), text]),
  );
}

export const STUDY_TEXTS = byName(
  import.meta.glob<string>("../../../../../scenarios/studies/*.toml", {
    query: "?raw",
    import: "default",
    eager: true,
  }),
);

/** Where a new study begins: a cache small enough for a short workload to fill, and no axis. */
export const NEW_STUDY = `format = 1
title = "Untitled study"
preset = "horus"
script = '''
workload zipf
metrics reset
workload zipf
'''

[set]
cache.levels = 1
cache.llc.size = "256 KiB"
workload.count = 20000
workload.footprint = "256 MiB"
`;
