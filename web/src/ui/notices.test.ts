import { expect, test, vi } from "vitest";
import { inputError } from "../client/problem.ts";
import { dismissComplaints, notify, useNotices } from "./notices.ts";
import { attempt } from "./refusal.ts";

const titles = () => useNotices.getState().notices.map(({ title }) => title);

test("an error goes with a later success, a warning on moving on, and a lasting one stays", async () => {
  notify({ tone: "warning", title: "Storage", lasting: true });
  notify({ tone: "warning", title: "Differs" });
  attempt("Bad file", Promise.reject(inputError("It is empty.", "Fill it.")));
  attempt("Dropped beside it", Promise.resolve());
  await vi.waitFor(() => expect(titles()).toEqual(["Storage", "Differs", "Bad file"]));
  attempt("Mended file", Promise.resolve());
  await vi.waitFor(() => expect(titles()).toEqual(["Storage", "Differs"]));
  dismissComplaints();
  expect(titles()).toEqual(["Storage"]);
});
