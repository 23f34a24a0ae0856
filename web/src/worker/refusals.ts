import { transferHandlers } from "comlink";
import { InputError } from "../client/problem.ts";
import type { Problem } from "../client/protocol/index.ts";

/** Comlink keeps only an error's message. Called on both sides, this lets `InputError` cross whole. */
export function carryRefusals(): void {
  const plain = transferHandlers.get("throw");
  if (!plain) return;
  transferHandlers.set("throw", {
    canHandle: plain.canHandle.bind(plain),
    serialize(thrown: { value: unknown }): [unknown, Transferable[]] {
      return thrown.value instanceof InputError
        ? [{ problems: thrown.value.problems }, []]
        : plain.serialize(thrown);
    },
    deserialize(sent: { problems?: Problem[] }): unknown {
      if (sent.problems) throw new InputError(sent.problems);
      return plain.deserialize(sent);
    },
  });
}
