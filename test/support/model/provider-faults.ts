import type { Failure, ModelRequest } from "./request.ts";

/** How the provider, rather than its model, misbehaves. */
export interface ProviderFaults {
  /** A bucket of this many input tokens that refills over `perMs` (default: a minute). `retry-after` is honest. */
  tokenLimit?: { tokens: number; perMs?: number };
  /** From request number `from`, each request for `ms` is refused as overloaded, with no `retry-after`. */
  outage?: { from: number; ms: number };
  /** The reply to request number `at` stops halfway, for `ms` or for good. With `reset`, its connection then ends. */
  stall?: { at: number; ms?: number; reset?: boolean };
}

/** Enough to meet each fault in a run of a few attempts, at the price of a few seconds. */
export const MILD_FAULTS: ProviderFaults = {
  tokenLimit: { tokens: 8000, perMs: 1000 },
  outage: { from: 3, ms: 500 },
  stall: { at: 2, ms: 500 },
};

export type ProtocolName = "anthropic" | "openai";

/** Gives the refusal that a request meets, in the form that the protocol's own provider sends. */
export function createProviderFaults() {
  let used = { tokens: 0, at: 0 };
  let outageEnd: number | undefined;

  return (
    request: ModelRequest,
    tokens: number,
    faults: ProviderFaults,
    protocol: ProtocolName,
  ): Failure | undefined => {
    const { tokenLimit, outage } = faults;
    const now = performance.now();
    if (outage && request.number >= outage.from) {
      outageEnd ??= now + outage.ms;
      if (now < outageEnd) return OVERLOADED[protocol];
    }
    if (!tokenLimit) return undefined;
    const rate = tokenLimit.tokens / (tokenLimit.perMs ?? 60_000);
    used = { tokens: Math.max(0, used.tokens - (now - used.at) * rate), at: now };
    const excess = used.tokens + Math.min(tokens, tokenLimit.tokens) - tokenLimit.tokens;
    if (excess > 0) return RATE_LIMITED[protocol](tokenLimit.tokens, Math.ceil(excess / rate));
    used.tokens += tokens;
    return undefined;
  };
}

const OVERLOADED: Record<ProtocolName, Failure> = {
  anthropic: { status: 529, message: "Overloaded", headers: { "x-should-retry": "true" } },
  openai: { status: 503, message: "The engine is currently overloaded, please try again later.", headers: {} },
};

const RATE_LIMITED: Record<ProtocolName, (limit: number, waitMs: number) => Failure> = {
  anthropic: (limit, waitMs) => ({
    status: 429,
    message: `This request would exceed the rate limit for your organization of ${limit.toLocaleString("en")} input tokens per minute.`,
    headers: {
      "retry-after": String(Math.ceil(waitMs / 1000)),
      "anthropic-ratelimit-input-tokens-limit": String(limit),
      "anthropic-ratelimit-input-tokens-remaining": "0",
    },
  }),
  openai: (limit, waitMs) => ({
    status: 429,
    body: {
      error: {
        message: `Rate limit reached on tokens per min (TPM): Limit ${limit}. Please try again in ${waitMs}ms.`,
        type: "tokens",
        param: null,
        code: "rate_limit_exceeded",
      },
    },
    headers: {
      "retry-after": String(Math.ceil(waitMs / 1000)),
      "retry-after-ms": String(waitMs),
      "x-ratelimit-limit-tokens": String(limit),
      "x-ratelimit-remaining-tokens": "0",
    },
  }),
};
