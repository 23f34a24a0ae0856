/**
 * Whether the text was copied: plain HTTP has no clipboard, and a browser may deny it. Safari allows
 * a write only while the click is being handled, so call this at once, with a promise if need be.
 */
export async function copyText(text: string | Promise<string>): Promise<boolean> {
  try {
    if (typeof text === "string") await navigator.clipboard.writeText(text);
    // Firefox before 127 has no such item, and does not mind the wait.
    else if (typeof ClipboardItem === "undefined") await navigator.clipboard.writeText(await text);
    else {
      const blob = text.then((ready) => new Blob([ready], { type: "text/plain" }));
      const item = new ClipboardItem({ "text/plain": blob });
      await Promise.all([blob, navigator.clipboard.write([item])]);
    }
    return true;
  } catch {
    return false;
  }
}
