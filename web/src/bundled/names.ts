/** The texts that `import.meta.glob` found, by their names without folder or extension. */
export function byName(files: Record<string, string>): ReadonlyMap<string, string> {
  return new Map(
    Object.entries(files).map(([path, text]) => [path.replace(/^.*\/|\.toml$/g, ""), text]),
  );
}
