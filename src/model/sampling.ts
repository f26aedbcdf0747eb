import * as z from "zod";

/** How one case's attempts add up to its status. It is fixed before the first attempt and sealed with each. */
export const SamplingPolicy = z.discriminatedUnion("mode", [
  z.object({ mode: z.literal("single") }),
  z.object({ mode: z.literal("stochastic"), z: z.number().positive() }),
  z.object({
    mode: z.literal("adaptive"),
    z: z.number().positive(),
    rule: z.object({ passLead: z.int().positive(), failLead: z.int().positive(), maxAttempts: z.int().positive() }),
    /** For a case that ratchets: the positions of the checks that held on the base. */
    held: z.array(z.int()).optional(),
  }),
]);
export type SamplingPolicy = z.infer<typeof SamplingPolicy>;
export type AdaptivePolicy = Extract<SamplingPolicy, { mode: "adaptive" }>;
