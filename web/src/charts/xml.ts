/** Markup as a file. XML has no way to write most control characters, so they are replaced. */
export function xmlFile(markup: string): string {
  const legal = markup.replace(/[^\P{Cc}\n\t]|[\ufffe\uffff]/gu, "\ufffd");
  return `<?xml version="1.0" encoding="UTF-8"?>\n${legal}\n`;
}
