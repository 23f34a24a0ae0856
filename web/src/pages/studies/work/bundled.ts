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

/** Where a new study begins: a workload on a machine of real size, and no axis yet. */
export const NEW_STUDY = `format = 1
title = "Untitled study"
preset = "horus"
script = '''
workload zipf
metrics reset
workload zipf
'''

[set]
workload.count = 20000
workload.footprint = "256 MiB"
`;
