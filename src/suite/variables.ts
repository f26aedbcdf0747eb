import * as z from "zod";
import type { Environment } from "../model/host.ts";
import { Refusal } from "../model/problem.ts";
import type { SettingFlags } from "../model/settings.ts";
import { USAGE_EXIT_CODE } from "../model/status.ts";
import { refusalOf } from "./config-file.ts";
import { Config, Mode, Seconds } from "./config-schema.ts";
import { parseWith, readFields } from "./fields.ts";
import { nodeOf } from "./source-node.ts";

const text = z.string();
const flag = z.stringbool({ truthy: ["1", "true"], falsy: ["0", "false"], error: "1 or 0" });
const RunnerName = z.enum(["opencode", "command"]);
const StabilitySamples = z.int().min(1).max(1000);

export const Variables = z
  .object({
    EVAL_HARNESS_CONFIG: text.describe("The config file, in place of the nearest one."),
    OPENCODE_SKILLS_ROOT: text.describe("In place of `skills_root`."),
    EVAL_STATE_DIR: text.describe("Where runs, history and the ledger are kept: `~/.config/opencode/eval-harness`."),
    EVAL_TOOL_CACHE_DIR: text.describe("Where OpenCode and `rg` are installed when missing: `~/.cache/eval-harness`."),
    EVAL_MODE: Mode.describe("As `--mode`."),
    EVAL_MODEL: text.describe("In place of `model`."),
    EVAL_SMOKE_MODEL: text.describe("The model of smoke mode, before `EVAL_MODEL`."),
    EVAL_FULL_MODEL: text.describe("The model of full mode, before `EVAL_MODEL`."),
    OPENCODE_MODEL: text.describe("The model, when neither `EVAL_MODEL` nor `model` is set."),
    EVAL_LLM_JUDGE_MODEL: text.describe("In place of `llm_judge.model`."),
    EVAL_LLM_JUDGE_TIMEOUT: Seconds.describe("In place of `llm_judge.timeout_seconds`."),
    EVAL_LLM_JUDGE_LIVE: flag.describe("With 0, no judge is called and every vote abstains."),
    EVAL_MAX_SECONDS: Seconds.describe("In place of `max_seconds`."),
    EVAL_STEP_BUDGET_MS: z.number().positive().describe("Warn when a case takes more milliseconds than this."),
    EVAL_STRICT: flag.describe("With 1, as `--strict`."),
    EVAL_STABILITY_SAMPLES: StabilitySamples.describe("As `--stability-samples`."),
    EVAL_RUNNER: RunnerName.describe("As `--runner`."),
    EVAL_REPORTS: text.describe("`format:path` requests, separated by commas. `--report` adds to them."),
    EVAL_WILSON_Z: z.number().positive().describe("The z of Wilson intervals: 1.96."),
    EVAL_ALLOW_UNSAFE_SHELL: flag.describe("With 1, any `shell` check may run under a real shell, in `grade` too."),
    EVAL_AUTOFIX: text.describe("With anything but 1, results hold no `fix_proposal`."),
    EVAL_BYPASS: flag.describe("With 1, `run` records a bypass and exits 0."),
    EVAL_BUDGET_USD: z.number().min(0).describe("In place of `budget_usd`."),
    EVAL_BUDGET_TZ: text
      .refine(isTimeZone, { error: "a time zone such as Europe/Paris" })
      .describe("The time zone of the budget's day: UTC."),
    EVAL_PRICING_FILE: text.describe("A pricing file in the 0.5 format. Its prices come before `prices`."),
    EVAL_FAIL_ON_STALE_PRICING: flag.describe("With 1, a pricing file past its age is an error, not a warning."),
  })
  .partial();
export type Variables = z.infer<typeof Variables>;

const Flags = z
  .object({
    model: Config.shape.model,
    mode: Mode,
    strict: z.boolean(),
    concurrency: Config.shape.concurrency,
    sampling: Config.shape.sampling,
    reuse: z.boolean(),
    stabilitySamples: StabilitySamples,
    maxRegressions: z.int().min(0),
    runner: RunnerName,
    reports: z.array(text),
    isolation: Config.shape.isolation,
    opencodeVersion: Config.shape.opencode_version,
    stateDir: text.min(1),
  })
  .partial();

/** An empty variable counts as unset. */
export function readVariables(env: Environment): Variables {
  const set = Object.keys(Variables.shape).filter((name) => env[name]?.trim());
  const node = nodeOf(Object.fromEntries(set.map((name) => [name, env[name]?.trim()])), 1);
  const reading = readFields(node, "", Variables);
  if ("data" in reading) return reading.data;
  throw refusalOf(reading.problems.map(({ message, fix }) => ({ message: `The variable ${message}`, fix })));
}

export function readFlags(flags: SettingFlags): z.infer<typeof Flags> {
  const parsed = parseWith(Flags, flags);
  if ("data" in parsed) return parsed.data;
  const asTyped = (name: string) => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const [message, fix] = [parsed.issues[0]?.message.replace(/^`\w+`/, asTyped), parsed.issues[0]?.fix];
  throw new Refusal({ message: `The option ${message}`, fix }, USAGE_EXIT_CODE);
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}
