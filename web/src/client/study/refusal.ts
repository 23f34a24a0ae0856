// Placing and wording the mistakes in a study.
import { InputError, inputError } from "../problem.ts";
import type { Site } from "../protocol/index.ts";

export const field = (key: string): Site => ({ in: "field", key });

/** Gives a site to whatever `action` refuses without one. */
export function at<Result>(site: Site, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      error.problems.map((problem) =>
        problem.site.in === "whole" ? { ...problem, site } : problem,
      ),
    );
  }
}

/** Values that replace placeholders multiply, so their length is checked before they do. */
export function checkFilledLength(length: number, site?: Site): void {
  if (length <= 2 ** 20) return;
  const cause = "With its values filled in, the text is over the scenario limit of 1 MiB.";
  throw inputError(cause, "Use shorter values, or use them less often.", site);
}

export function oneOf(names: readonly string[]): string {
  const shown = names.slice(0, 12).map((name) => `\`${name}\``);
  return shown.join(", ") + (names.length > shown.length ? ", …" : "");
}

export function indexOfAxis(axes: readonly { name: string }[], name: string): number {
  const names = axes.map((axis) => axis.name);
  if (names.includes(name)) return names.indexOf(name);
  const fix = names.length > 0 ? `Use one of ${oneOf(names)}.` : "Add the axis first.";
  throw inputError(`There is no axis \`${name}\`.`, fix);
}
