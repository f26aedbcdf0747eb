import * as z from "zod";
import { AGENTS, runnersWhere } from "../../agent/runners.ts";
import { Network } from "../../model/network.ts";

const text = z.string().min(1);
const texts = z.union([text, z.array(text)], { error: "text, or a list of texts" });
const count = z.int().min(1);

/** A day; longer waits would also overflow a timer. */
export const Seconds = z.number().positive().max(86_400);
export const Dollars = z.number().min(0);
export const Mode = z.enum(["smoke", "full", "2tier"]);
export const ShellVariables = z.record(
  z.string().regex(/^[A-Za-z_]\w*$/, { error: "a variable name: letters, digits and `_`" }),
  z.string(),
);

const Price = z.object({
  input: Dollars,
  output: Dollars,
  cache_read: Dollars.optional(),
  cache_write: Dollars.optional(),
});

/** `.opencode/eval-harness.yaml`. */
export const Config = z
  .object({
    model: text.describe("The agent's model, as `provider/model`. Left out, OpenCode's own `model` setting."),
    runner: z.enum(AGENTS).describe("The agent of cases that name none. Left out, `opencode`."),
    runner_versions: z
      .partialRecord(z.enum(runnersWhere(({ install }) => install)), text)
      .describe("As `opencode_version`, for `claude-code` and `codex`."),
    skills_root: texts.describe("The folders that hold the skills, in place of the usual ones."),
    eval_files: z
      .record(z.string(), texts)
      .describe("For each skill, the eval files or folders that are kept outside it."),
    skip: z
      .record(z.string(), text)
      .describe("By `skill/id`, why a case is not run: `skip` for files that others own."),
    outside_folders: texts.describe(
      "Folders outside the repository from which fixtures and links may take files in CI.",
    ),
    llm_judge: z
      .object({
        model: text.describe("The judge's model. A check's `judge_model` comes first."),
        timeout_seconds: Seconds.describe("The time limit of one call to the judge."),
      })
      .partial(),
    max_seconds: Seconds.describe("The time limit of one attempt. A case's `budget.max_seconds` comes first."),
    concurrency: count.max(256).describe("How many attempts run at once. Unset, it finds its own level."),
    sampling: z
      .enum(["single", "adaptive"])
      .describe("How cases that name no `mode` are sampled. The Action's default is `adaptive`."),
    adaptive: z
      .object({
        pass_lead: count.describe(
          "A check is cleared by this many passes. Above 2, passes must lead failures by that many.",
        ),
        fail_lead: count.describe(
          "A check fails only once failures lead by this many. Left out, the proof grows with the run.",
        ),
        max_attempts: count.max(1000).describe("The most attempts of a case on each side. Left out, 32."),
      })
      .partial(),
    isolation: z
      .enum(["auto", "required", "none"])
      .describe(
        "Whether the agent's shell must be confined. Left out, it must, unless you allow otherwise at a terminal.",
      ),
    opencode_version: text.describe("The version of OpenCode to install and use. Left out, the one on `PATH`."),
    opencode: z.record(z.string(), z.unknown()).describe("OpenCode configuration for every attempt."),
    env: ShellVariables.describe("Variables for the agent's shell in every attempt."),
    network: Network.describe(
      "What an attempt can reach, unless its case says: `public`, `none`, `host` or a list of hosts.",
    ),
    budget_usd: Dollars.describe("The most that the command may spend in a day, in US dollars."),
    prices: z
      .record(z.string(), Price)
      .describe("By model, US dollars for a million tokens: `input`, `output`, `cache_read`, `cache_write`."),
    promotion: z
      .object({
        days: count.max(365).describe("How many green days promotion to blocking needs."),
        auto: z.boolean().describe("Promote as soon as those days are recorded."),
      })
      .partial(),
    keep_runs: count.describe("How many runs pruning keeps, besides recent ones and those that a baseline names."),
    pre_push: z
      .object({
        branches: z
          .object({
            include: texts.describe("The pre-push hook runs only on branches that match these globs."),
            exclude: texts.describe("Without `include`, it skips branches that match these globs."),
          })
          .partial(),
      })
      .partial(),
  })
  .partial();
export type Config = z.infer<typeof Config>;
