import { byName } from "../../../bundled/names.ts";

export const STUDY_TEXTS = byName(
  import.meta.glob<string>("../../../../../scenarios/studies/*.toml", {
    query: "?raw",
    import: "default",
    eager: true,
  }),
);
