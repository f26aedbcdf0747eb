import * as z from "zod";
import { sumOf } from "./collections.ts";

export const Coverage = z.enum(["measured", "partial", "unavailable"]);
export type Coverage = z.infer<typeof Coverage>;

/** `input_tokens` includes cached tokens, `output_tokens` includes reasoning. Partial figures are a lower bound. */
const Tokens = z.object({
  status: Coverage,
  input_tokens: z.number().nullable(),
  output_tokens: z.number().nullable(),
});

const unmeasured = {
  usd: z.null(),
  reason: z.string(),
  /** A guess at the part that was not measured. It only counts against a run's budget. */
  estimated_usd: z.number().optional(),
};

export const Cost = z.discriminatedUnion("status", [
  z.object({ status: z.literal("measured"), usd: z.number() }),
  z.object({ status: z.literal("partial"), ...unmeasured, measured_subtotal_usd: z.number() }),
  z.object({ status: z.literal("unavailable"), ...unmeasured }),
]);
export type Cost = z.infer<typeof Cost>;

export const Usage = z.object({ tokens: Tokens, cost: Cost });
export type Usage = z.infer<typeof Usage>;

export const Resources = Usage.extend({
  duration_ms: z.object({ status: Coverage, value_ms: z.number().nullable() }),
});

/** Known to be nothing, because no model was called. */
export const NO_USAGE: Usage = {
  tokens: { status: "measured", input_tokens: 0, output_tokens: 0 },
  cost: { status: "measured", usd: 0 },
};

export function unknownUsage(reason: string): Usage {
  return {
    tokens: { status: "unavailable", input_tokens: null, output_tokens: null },
    cost: { status: "unavailable", usd: null, reason },
  };
}

export function coverageOf(parts: readonly Coverage[]): Coverage {
  if (parts.every((part) => part === "measured")) return "measured";
  return parts.every((part) => part === "unavailable") ? "unavailable" : "partial";
}

/** The part of a cost that was measured. */
export function knownUsd(cost: Cost): number {
  return cost.status === "partial" ? cost.measured_subtotal_usd : (cost.usd ?? 0);
}

export function estimatedUsd(cost: Cost): number {
  return cost.status === "measured" ? 0 : (cost.estimated_usd ?? 0);
}

/** What a cost counts for against a run's budget. */
export function countedUsd(cost: Cost): number {
  return knownUsd(cost) + estimatedUsd(cost);
}

/** Whether anything is left, and enough. Sums of cents are not exact in binary. */
export function covers(leftUsd: number, neededUsd: number): boolean {
  return leftUsd > 1e-9 && neededUsd <= leftUsd + 1e-9;
}

export function sumCosts(costs: readonly Cost[]): Cost {
  // Rounding to a billionth of a dollar keeps binary fractions out of the stored figures.
  const total = (part: (cost: Cost) => number) => Math.round(sumOf(costs, part) * 1e9) / 1e9;
  const [usd, estimate] = [total(knownUsd), total(estimatedUsd)];
  const gap = costs.find((cost) => cost.status !== "measured");
  if (!gap) return { status: "measured", usd };
  const rest = { reason: gap.reason, ...(estimate > 0 && { estimated_usd: estimate }) };
  return usd > 0
    ? { status: "partial", usd: null, measured_subtotal_usd: usd, ...rest }
    : { status: "unavailable", usd: null, ...rest };
}

export function sumUsage(parts: readonly Usage[]): Usage {
  const total = (field: "input_tokens" | "output_tokens") => sumOf(parts, ({ tokens }) => tokens[field] ?? 0);
  const [input, output] = [total("input_tokens"), total("output_tokens")];
  const status = coverageOf(parts.map((part) => part.tokens.status));
  return {
    tokens:
      status !== "measured" && input + output === 0
        ? { status: "unavailable", input_tokens: null, output_tokens: null }
        : { status, input_tokens: input, output_tokens: output },
    cost: sumCosts(parts.map((part) => part.cost)),
  };
}
