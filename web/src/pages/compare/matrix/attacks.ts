const FILES = import.meta.glob<string>("../../../../../scenarios/attacks/*/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Each folder of attacks, and the setting whose choices it is run against. */
export const FRONTS = [
  { folder: "memory", title: "Memory", setting: "memory.protection" },
  { folder: "power", title: "Power loss", setting: "drain.scheme" },
  { folder: "storage", title: "Storage", setting: "storage.protection" },
  { folder: "drive", title: "The drive", setting: "drive.encryption" },
];

/** The scenario files of a folder, in the order of their names. */
export function attackTexts(folder: string): string[] {
  return Object.entries(FILES).flatMap(([path, text]) =>
    path.includes(`/attacks/${folder}/`) ? text : [],
  );
}
