import type { Price } from "../model/settings.ts";
import { type Cost, NO_USAGE, sumUsage, type Usage, unknownUsage } from "../model/usage.ts";

export interface ModelStep {
  /** No count includes another. */
  tokens: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
  /** The agent's own figure, in dollars. It is 0 for a free model and an unpriced one alike. */
  cost: number;
}

/** One request to a model, with the agent's figures for it. */
export interface ModelCall {
  /** `provider/model` */
  model: string;
  sessionID: string;
  state: "sent" | "refused" | "streaming" | "finished";
  steps: ModelStep[];
}

/** An assumed price gives an estimate for the budget, and no cost. */
export type ListedPrice = Price & { assumed?: boolean };

export type PriceList = (model: string) => ListedPrice | undefined;

export function usageOfCalls(calls: readonly ModelCall[], priceOf: PriceList): Usage {
  const parts = calls.flatMap(({ model, state, steps }) => [
    ...steps.map((step) => usageOfStep(model, step, priceOf(model))),
    ...(state === "sent" || state === "streaming" ? [brokenOff(priceOf(model))] : []),
  ]);
  return sumUsage(parts);
}

export function usageOfStep(model: string, { tokens, cost }: ModelStep, price: ListedPrice | undefined): Usage {
  const input = tokens.input + tokens.cache.read + tokens.cache.write;
  const output = tokens.output + tokens.reasoning;
  if (!(input + output > 0)) return unknownUsage(`the provider of ${model} sent no usage`);
  return {
    tokens: { status: "measured", input_tokens: input, output_tokens: output },
    cost: cost > 0 ? { status: "measured", usd: cost } : costAt(price, tokens, model),
  };
}

function costAt(price: ListedPrice | undefined, tokens: ModelStep["tokens"], model: string): Cost {
  const unknown = { status: "unavailable", usd: null, reason: `no price is known for ${model}` } as const;
  if (!price) return unknown;
  const { input, output, cacheRead = input, cacheWrite = input } = price;
  const cached = tokens.cache.read * cacheRead + tokens.cache.write * cacheWrite;
  const usd = (tokens.input * input + cached + (tokens.output + tokens.reasoning) * output) / 1e6;
  return price.assumed ? { ...unknown, estimated_usd: usd } : { status: "measured", usd };
}

export function brokenOff(price: Price | undefined): Usage {
  const unknown = unknownUsage("a model call was broken off before it reported its usage");
  return price?.input === 0 && price.output === 0 ? { ...unknown, cost: NO_USAGE.cost } : unknown;
}
