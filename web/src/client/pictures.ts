export type Picture = "machine" | "close-up" | "messages";

/** Names that `show` takes besides those of parts. */
export const PICTURES: readonly string[] = ["machine", "close-up", "messages"] satisfies Picture[];
