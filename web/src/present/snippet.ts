const HEIGHT = 640;

const escapeAttribute = (text: string): string =>
  text
    .replaceAll("&", "&amp;")
    .replaceAll('"', "&quot;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");

/** Attributes only, since course sites often strip styles. */
export function embedSnippet(address: string, title: string): string {
  const [src, name] = [address, title].map(escapeAttribute);
  return `<iframe src="${src}" title="${name}" width="100%" height="${HEIGHT}" loading="lazy" allowfullscreen></iframe>`;
}
