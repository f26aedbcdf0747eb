import type { Interval } from "../../model/results/reliability.ts";
import { anytimeInterval, wilsonInterval } from "../../stats/intervals.ts";

const IID = "Attempts are assumed to be independent and identically distributed (IID); this is not verified.";
const EARLY_STOPPING =
  "The test stopped early, so the rates are biased and the Wilson bounds are not valid; the anytime interval is.";

interface Sample {
  successes: number;
  attempts: number;
  k: number;
  z: number;
  /** The number of attempts depended on their results. */
  sequential: boolean;
}

export function measureReliability({ successes, attempts, k, z, sequential }: Sample) {
  const anyOfK = (rate: number) => 1 - (1 - rate) ** k;
  const allOfK = (rate: number) => rate ** k;
  const rate = successes / attempts;
  const wilson = wilsonInterval(successes, attempts, z);
  const valid = sequential ? anytimeInterval(successes, attempts) : wilson;
  const bounds = (metric: typeof anyOfK): Interval => ({ lower: metric(valid.lower), upper: metric(valid.upper) });
  return {
    status: "available" as const,
    successes,
    attempts,
    k,
    success_rate: rate,
    pass_at_k: anyOfK(rate),
    pass_power_k: allOfK(rate),
    wilson: { ...wilson, z },
    pass_at_k_interval: bounds(anyOfK),
    pass_power_k_interval: bounds(allOfK),
    ...(sequential && { anytime_interval: valid }),
    sampling_assumption: sequential ? `${IID} ${EARLY_STOPPING}` : IID,
  };
}
