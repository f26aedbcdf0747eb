import * as z from "zod";
import { RUNNERS } from "../../agent/runners.ts";
import { McpServers } from "../../model/mcp.ts";
import { Network } from "../../model/network.ts";
import { EvalType } from "../../model/status.ts";
import { Seconds, ShellVariables } from "../settings/config-schema.ts";

const text = z.string().min(1);
const words = z.string().regex(/\S/, { error: "some text" });
const programName = z.string().regex(/^\w[\w.+-]*$/, { error: "a program's name, without a folder" });
const rate = z.number().min(0).max(1);
const runnerKeys: z.ZodRawShape = Object.assign({}, ...Object.values(RUNNERS).map(({ config }) => config.shape));

export const CASE_ID = /^[A-Za-z0-9][A-Za-z0-9._-]{0,199}$/;
export const MODES = ["deterministic", "stochastic", "adaptive"];

export const StochasticFields = z.object({
  samples: z.int().min(1).max(10_000).describe("Stochastic: the number of attempts (5)."),
  pass_threshold: z.int().min(0).describe("Stochastic: how many attempts must pass (all)."),
  pass_k: z.int().min(1).describe("Stochastic: the k of pass@k and pass^k (3, or `samples` if fewer)."),
  ci_gate: z.literal("lower_bound").describe("Stochastic: gate on the Wilson lower bound of the success rate."),
  ci_required_rate: rate.describe("Stochastic: the least lower bound that passes `ci_gate`."),
  reliability_gate: z
    .object({
      metric: z.enum(["pass_at_k", "pass_power_k"]),
      minimum: rate,
      confidence: z.literal("lower").optional(),
    })
    .describe("Stochastic: gate on the lower bound of pass@k or pass^k."),
});

/** A YAML case. Each check is parsed by its own kind. */
export const CaseFields = z
  .object({
    id: z
      .string()
      .regex(CASE_ID, { error: "up to 200 letters, digits, `.`, `_` and `-`, starting with a letter or digit" })
      .describe("The case's name in results and baselines."),
    description: z.string().describe("What the case is for."),
    prompt: z.string().describe("What the agent is asked."),
    turns: z.array(words).max(100).describe("The user's later messages, in order. A question takes the next one."),
    user: words.describe("In place of `turns`: a brief for a model that plays the user."),
    max_turns: z.int().min(1).max(100).describe("The most messages that `user` sends after the prompt (5)."),
    checks: z.array(z.unknown()).min(1).describe("What must hold. At least one check must be required."),
    eval_type: EvalType.describe("`regression` (the default) is always compared with a baseline."),
    compare_to_baseline: z.boolean().describe("Compare a `capability` or `product` case with its baseline."),
    ground_truth: text.describe("The expected answer. The judge gets it, and the agent does not."),
    tags: z.unknown().describe("Names by which `--tag` and the input `tag` select the case."),
    skip: z
      .union([z.string(), z.boolean()], { error: "the reason, as text" })
      .describe("Why the case is not run. Reports name it, and never count it as passed."),
    known_failure: text.describe("Why the case fails today. It stays FAIL and is shown, but does not set the verdict."),

    setup: z
      .object({
        fixtures: z
          .record(z.string(), text)
          .describe("For each path in the workdir, its source: a file or folder, relative to the skill's `evals/`."),
        files: z.record(z.string(), z.string()).describe("For each path in the workdir, its content."),
        commands: z.array(words).describe("Shell commands that run in the workdir, confined, before the agent."),
        stubs: z.record(programName, words).describe("For each program's name, a shell script that takes its place."),
      })
      .partial(),
    check_files: z
      .record(z.string(), text)
      .describe("Like `setup.fixtures`, but put in place after the agent has ended, for the checks alone."),
    skills_loaded: z
      .union([text, z.array(text)], { error: "a list of skill names" })
      .describe("The skills that the agent gets, in place of the case's own skill and those that it names."),
    model: text.describe("The model, as `provider/model`. It comes before every setting."),
    temperature: z.number().min(0).max(2).describe("The model's temperature."),
    opencode: z.record(z.string(), z.unknown()).describe("OpenCode configuration for this case."),
    env: ShellVariables.describe("Variables for the agent's shell."),
    network: Network.describe("What the case's commands can reach: `public`, `none`, `host` or a list of hosts."),
    mcp: McpServers.describe("Local MCP servers by name, each with `command`, `args` and `env`. They run confined."),
    runner: z
      .enum(Object.keys(RUNNERS))
      .describe("The agent: `opencode`, `claude-code`, `codex`, or `command`, which runs `runner_config.command`."),
    runner_config: z.object(runnerKeys).partial(),
    tool_manifest_file: text.describe("A file of the workdir whose digest is recorded before the attempt."),
    budget: z
      .object({
        max_seconds: Seconds.describe("The time limit of one attempt."),
        max_tokens: z.int().min(0).describe("Warn when an attempt uses more tokens."),
      })
      .partial(),

    mode: text.meta({ description: "One attempt, a fixed number, or as many as a verdict needs.", examples: MODES }),
    ...StochasticFields.shape,
    ratchet: z.boolean().describe("Adaptive: treat the checks as statements, which must be no worse than on the base."),
    trigger: z
      .object({ skill: text, should_trigger: z.boolean() })
      .describe("Makes it a trigger case: the other skills are loaded as rivals, and it stops once `skill` loads."),

    schema_version: z.unknown().describe("Not used."),
    skill_under_test: z.unknown().describe("Not used."),
  })
  .partial()
  .required({ id: true, checks: true });
export type CaseFields = z.infer<typeof CaseFields>;
