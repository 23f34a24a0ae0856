import { byName } from "../../../bundled/names.ts";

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
