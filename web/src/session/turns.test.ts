import { expect, test } from "vitest";
import { Turns } from "./turns.ts";

test("a move's own sequel does not undo a move that came after it", () => {
  let ready = false;
  const [turns, made] = [new Turns(() => ready), []];
  turns.take(() => {
    turns.take(() => void made.push("show the result"));
    turns.take(() => void made.push("rest there"));
  });
  turns.take(() => void made.push("End"));
  ready = true;
  turns.proceed();
  expect(made).toEqual(["show the result", "rest there", "End"]);
});
