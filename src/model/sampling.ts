import * as z from "zod";

export const Tally = z.object({ passes: z.int(), failures: z.int() });
export type Tally = z.infer<typeof Tally>;

/** A check's outcomes with the base's inputs. Those too old to reuse guard it, and prove nothing. */
export const CheckRecord = z.object({
  proving: Tally,
  guarding: Tally,
  /** The change that made the base found it unsteady on both sides. */
  wasUnsteady: z.boolean().optional(),
});
export type CheckRecord = z.infer<typeof CheckRecord>;

export interface BaseRecord {
  /** The highest sample that it counts. New attempts of the base are numbered after it, so none counts twice. */
  samples: number;
  /** By `checkKey`. */
  checks: Record<string, CheckRecord>;
}

export const CheckRule = z.object({
  passLead: z.int().positive(),
  /** Left out, `odds` says when a check hardly ever holds. */
  failLead: z.int().positive().optional(),
  /** On each side. */
  maxAttempts: z.int().positive(),
  /** How much likelier than noise the attempts must make it that a check is broken. Left out, 1. */
  odds: z.number().positive().optional(),
});
export type CheckRule = z.infer<typeof CheckRule>;

const flag = z.boolean().optional();

/** What is asked of one check. */
const Demand = z.object({
  /** It must hold. */
  holds: flag,
  /** It must not be worse than on the base. */
  notWorse: flag,
  /** It is one of the statements of which some number must hold. */
  counts: flag,
  isBan: flag,
  /** The base has it, and can be attempted. */
  onBase: flag,
  record: CheckRecord.optional(),
});
export type Demand = z.infer<typeof Demand>;

const Demands = z.object({
  /** In the order of the case's checks. */
  checks: z.array(Demand),
  /** How many of those that count must hold. */
  needed: z.int(),
  /** One hit of a ban fails the case, and one attempt without evidence keeps it from passing. */
  isStrict: z.boolean(),
});
export type Demands = z.infer<typeof Demands>;

/** How one case's attempts add up to its status. It is fixed before the first attempt and sealed with each. */
export const SamplingPolicy = z.discriminatedUnion("mode", [
  z.object({ mode: z.literal("single") }),
  z.object({ mode: z.literal("stochastic"), z: z.number().positive() }),
  z.object({
    mode: z.literal("adaptive"),
    z: z.number().positive(),
    rule: CheckRule,
    demands: Demands.optional(),
    /** In place of `demands`, from 0.6: the positions of the statements that held on the base. */
    held: z.array(z.int()).optional(),
    /** The run was already red, so the rule stops at a suspicion. */
    onlySuspects: flag,
    /** The attempt is one of the base's, made for the case of the same name. */
    ofBase: flag,
  }),
]);
export type SamplingPolicy = z.infer<typeof SamplingPolicy>;
export type AdaptivePolicy = Extract<SamplingPolicy, { mode: "adaptive" }>;
