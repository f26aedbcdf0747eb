import { InvalidArgumentError } from "commander";

/** A flag that takes dollars or a percentage. */
export function amount(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text) && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Give a plain number of at least 0, such as 12.5.");
}
