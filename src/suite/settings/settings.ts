import { homedir } from "node:os";
import { join, parse, resolve } from "node:path";
import { mapValues } from "../../model/collections.ts";
import type { Environment, Host } from "../../model/host.ts";
import { Refusal } from "../../model/problem.ts";
import type { Price, SettingFlags, Settings } from "../../model/settings.ts";
import { switchIn } from "../../model/text.ts";
import { displayPath } from "../../system/files.ts";
import { personalSkillRoots, usualSkillRoots } from "../skills/folders.ts";
import { locateProject, type Project, readConfig, readPricingFile, refuseLinkedConfig } from "./config-file.ts";
import type { Config } from "./config-schema.ts";
import { readFlags, readVariables, type Variables } from "./variables.ts";

export interface SettingsOptions {
  root?: string;
  /** Read the config from this other tree, such as the base commit's. Its paths still resolve against `root`. */
  configRoot?: string;
  /** No config is read, as when one could lie beside a stranger's evidence. */
  ignoreConfig?: boolean;
  /** In place of the built-in defaults. */
  defaults?: Partial<Pick<Settings, "sampling" | "isolation" | "prices">>;
}

export const DEFAULTS = {
  mode: "smoke",
  judge: { live: true, timeoutSeconds: 120 },
  isolation: "ask",
  allowUnsafeShell: false,
  sampling: "single",
  adaptive: { passLead: 2 },
  stabilitySamples: 1,
  wilsonZ: 1.96,
  maxSeconds: 900,
  reuse: false,
  strict: false,
  promotion: { days: 7, auto: false },
  budget: { timeZone: "UTC" },
  keepRuns: 50,
} as const satisfies Partial<Settings>;

/** A flag comes first, then a variable, then the config, then the default. */
export function loadSettings(host: Host, given: SettingFlags = {}, options: SettingsOptions = {}): Settings {
  const flags = readFlags(given);
  const variables = readVariables(host.env);
  const project = locateProject(host, options);
  if (isAutomated(host.env)) refuseLinkedConfig(project, options.configRoot);
  const configRoot = options.configRoot ?? project.root;
  const { config, warnings } = readConfig(project.configFile, configRoot);
  const defaults = { ...DEFAULTS, ...options.defaults };

  const pricing = variables.EVAL_PRICING_FILE
    ? readPricingFile(resolve(host.cwd, variables.EVAL_PRICING_FILE))
    : undefined;
  if (pricing?.stale && variables.EVAL_FAIL_ON_STALE_PRICING) throw new Refusal(pricing.stale);

  return {
    root: project.root,
    configRoot,
    configFile: project.configFile,
    ...resolvePaths(host, project, variables, config, flags.stateDir),

    mode: flags.mode ?? variables.EVAL_MODE ?? defaults.mode,
    models: {
      flag: flags.model,
      smoke: variables.EVAL_SMOKE_MODEL,
      full: variables.EVAL_FULL_MODEL,
      configured: variables.EVAL_MODEL ?? config.model ?? variables.OPENCODE_MODEL,
    },
    judge: {
      model: withProvider(variables.EVAL_LLM_JUDGE_MODEL ?? config.llm_judge?.model),
      live: variables.EVAL_LLM_JUDGE_LIVE ?? defaults.judge.live,
      timeoutSeconds:
        variables.EVAL_LLM_JUDGE_TIMEOUT ?? config.llm_judge?.timeout_seconds ?? defaults.judge.timeoutSeconds,
    },
    runner: flags.runner ?? variables.EVAL_RUNNER,
    defaultRunner: flags.defaultRunner ?? config.runner,
    runnerVersions: config.runner_versions ?? {},
    opencode: {
      version: flags.opencodeVersion ?? config.opencode_version,
      config: config.opencode ?? {},
    },
    env: config.env ?? {},
    network: config.network,
    isolation: flags.isolation ?? variables.EVAL_ISOLATION ?? config.isolation ?? defaults.isolation,
    allowUnsafeShell: variables.EVAL_ALLOW_UNSAFE_SHELL ?? defaults.allowUnsafeShell,
    skipAuthCheck: variables.EVAL_SKIP_AUTH_CHECK ?? false,
    fixProposals: variables.EVAL_AUTOFIX ?? true,

    sampling: flags.sampling ?? config.sampling ?? defaults.sampling,
    samplingIsChosen: (flags.sampling ?? config.sampling) !== undefined,
    adaptive: resolveAdaptive(config, project.configFile && displayPath(configRoot, project.configFile)),
    stabilitySamples: flags.stabilitySamples ?? variables.EVAL_STABILITY_SAMPLES ?? defaults.stabilitySamples,
    wilsonZ: variables.EVAL_WILSON_Z ?? defaults.wilsonZ,
    concurrency: flags.concurrency ?? config.concurrency,
    maxSeconds: variables.EVAL_MAX_SECONDS ?? config.max_seconds ?? defaults.maxSeconds,
    slowMs: variables.EVAL_STEP_BUDGET_MS,
    reuse: flags.reuse ?? defaults.reuse,

    strict: flags.strict ?? variables.EVAL_STRICT ?? defaults.strict,
    maxRegressions: flags.maxRegressions,
    promotion: { ...defaults.promotion, ...config.promotion },
    budget: {
      dailyUsd: variables.EVAL_BUDGET_USD ?? config.budget_usd,
      timeZone: variables.EVAL_BUDGET_TZ ?? defaults.budget.timeZone,
    },
    prices: { ...defaults.prices, ...mapValues({ ...config.prices, ...pricing?.prices }, priceOf) },
    keepRuns: config.keep_runs ?? defaults.keepRuns,
    reports: [
      ...(variables.EVAL_REPORTS?.split(",") ?? []).map((request) => request.trim()),
      ...(flags.reports ?? []),
    ].filter(Boolean),
    prePush: {
      include: listOf(config.pre_push?.branches?.include),
      exclude: listOf(config.pre_push?.branches?.exclude),
    },

    warnings: pricing?.stale ? [...warnings, pricing.stale] : warnings,
    given: { flags: given, defaults: options.defaults ?? {} },
  };
}

function resolvePaths(host: Host, project: Project, variables: Variables, config: Config, stateFlag?: string) {
  const { env } = host;
  const userHome = env.HOME || homedir();
  const expanded = (path: string) => path.replace(/^~(?=\/|$)/, () => userHome);
  const named = (path: string | undefined) => (path === undefined ? undefined : resolve(host.cwd, expanded(path)));
  const configured = (paths: string | string[] | undefined) =>
    listOf(paths).map((path) => resolve(project.home, expanded(path.replaceAll("\\", "/"))));

  const namedRoots = listOf(named(variables.OPENCODE_SKILLS_ROOT));
  const chosenRoots = namedRoots.length > 0 ? namedRoots : configured(config.skills_root);
  const usualRoots = () =>
    isAutomated(env) ? usualSkillRoots(project.home) : personalSkillRoots(project.home, userHome);
  return {
    skillRoots: chosenRoots.length > 0 ? chosenRoots : usualRoots(),
    evalFiles: mapValues(config.eval_files ?? {}, configured),
    skip: Object.fromEntries(Object.entries(config.skip ?? {}).filter(([, reason]) => switchIn(reason) !== false)),
    // In CI the tree may be a stranger's. On their own machine, people may take fixtures from anywhere.
    outsideFolders: isAutomated(env)
      ? [...configured(config.outside_folders), ...namedRoots]
      : [parse(project.root).root],
    stateDir: named(stateFlag ?? variables.EVAL_STATE_DIR) ?? join(userHome, ".config/opencode/eval-harness"),
    // Not in the state folder, which may be put inside a repository and come with it.
    consentFile: join(env.XDG_STATE_HOME || join(userHome, ".local/state"), "eval-harness/allow-unconfined"),
    toolCacheDir:
      named(variables.EVAL_TOOL_CACHE_DIR) ?? join(env.XDG_CACHE_HOME || join(userHome, ".cache"), "eval-harness"),
  };
}

function priceOf({ input, output, cache_read, cache_write }: NonNullable<Config["prices"]>[string]): Price {
  return { input, output, cacheRead: cache_read, cacheWrite: cache_write };
}

function resolveAdaptive({ adaptive = {} }: Config, file?: string): Settings["adaptive"] {
  const { pass_lead: passLead = DEFAULTS.adaptive.passLead, fail_lead: failLead, max_attempts: maxAttempts } = adaptive;
  const lead = Math.max(passLead, failLead ?? 0);
  if (maxAttempts === undefined || lead <= maxAttempts) return { passLead, failLead, maxAttempts };
  const message = `A lead of ${lead} cannot be reached in ${maxAttempts} attempts.`;
  throw new Refusal({ file, message, fix: "Raise `adaptive.max_attempts`." });
}

function isAutomated(env: Environment): boolean {
  return Boolean(env.GITHUB_ACTIONS || (env.CI && switchIn(env.CI) !== false));
}

/** The 0.5 tool's judge was always Anthropic's, so its model could be named without a provider. */
function withProvider(model: string | undefined): string | undefined {
  return model?.startsWith("claude-") ? `anthropic/${model}` : model;
}

function listOf(value: string | string[] | undefined): string[] {
  return value === undefined ? [] : [value].flat();
}
