import { expect, test } from "vitest";
import { stackOverlaps } from "./overlaps.ts";

test("only bookings that overlap in one lane share its height", () => {
  const booking = (lane, startNs, endNs) => ({ busy: { lane, startNs, endNs } });
  const stacked = stackOverlaps([
    booking("Memory", 5, 20),
    booking("Memory", 0, 10),
    booking("Hash", 0, 30),
    booking("Memory", 10, 15),
    booking("Memory", 20, 30),
  ]);
  expect(stacked.map(({ tier, tiers }) => `${tier}/${tiers}`).join(" ")).toBe(
    "1/2 0/2 0/1 0/2 0/1",
  );
});
