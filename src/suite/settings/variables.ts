import * as z from "zod";
import { RUNNERS } from "../../agent/runners.ts";
import type { Environment } from "../../model/host.ts";
import { Refusal, succeeds } from "../../model/problem.ts";
import type { SettingFlags } from "../../model/settings.ts";
import { USAGE_EXIT_CODE } from "../../model/status.ts";
import { readFields, shapeOf, unwrapped } from "../syntax/read-schema.ts";
import { nodeOf } from "../syntax/source-node.ts";
import { Config, Dollars, Mode, Seconds } from "./config-schema.ts";

const text = z.string();
const flag = z.boolean();
const RunnerName = z.enum(Object.keys(RUNNERS));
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
    EVAL_ISOLATION: Config.shape.isolation.unwrap().describe("In place of `isolation`."),
    EVAL_ALLOW_UNSAFE_SHELL: flag.describe("With 1, any `shell` check may run under a real shell, in `grade` too."),
    EVAL_AUTOFIX: flag.describe("With 0, results hold no `fix_proposal`."),
    EVAL_SKIP_AUTH_CHECK: flag.describe("With 1, a missing key is not looked for before the run."),
    EVAL_BYPASS: flag.describe("With 1, `run` records a bypass and exits 0."),
    EVAL_BUDGET_USD: Dollars.describe("In place of `budget_usd`."),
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
    defaultRunner: Config.shape.runner,
    reports: z.array(text),
    isolation: Config.shape.isolation,
    opencodeVersion: Config.shape.opencode_version,
    stateDir: text.min(1),
  })
  .partial();

export function readVariables(env: Environment): Variables {
  return readNamed(Variables, (name) => env[name], "The variable");
}

/** For a command that needs no other, and that another's wrong value must not stop. */
export function readVariable<Name extends keyof Variables>(env: Environment, name: Name): Variables[Name] {
  return readVariables({ [name]: env[name] })[name];
}

export function readFlags(flags: SettingFlags): z.infer<typeof Flags> {
  const asTyped = (name: string) => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const lookUp = (name: string) => flags[name as keyof SettingFlags];
  return readNamed(Flags, lookUp, "The option", { asTyped, exitCode: USAGE_EXIT_CODE });
}

/** Reads variables, flags or inputs as the config's keys are read. Blank text counts as unset. */
export function readNamed<Values>(
  schema: z.ZodType<Values>,
  lookUp: (name: string) => unknown,
  noun: string,
  { asTyped = (name) => name, exitCode }: { asTyped?(name: string): string; exitCode?: number } = {},
): Values {
  const values = Object.entries(shapeOf(schema) ?? {}).map(([name, field]) => {
    const value = lookUp(name);
    if (typeof value !== "string") return [name, value];
    const isChoice = unwrapped(field) instanceof z.ZodEnum;
    return [name, (isChoice ? value.toLowerCase() : value).trim() || undefined];
  });
  const reading = readFields(nodeOf(Object.fromEntries(values), 1), "", schema);
  if (reading.data) return reading.data;
  const { message = "", fix } = reading.problems[0] ?? {};
  throw new Refusal({ message: `${noun} ${message.replace(/^`\w+`/, asTyped)}`, fix }, exitCode);
}

function isTimeZone(timeZone: string): boolean {
  return succeeds(() => new Intl.DateTimeFormat("en", { timeZone }));
}
