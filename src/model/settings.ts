import type { Network } from "./network.ts";
import type { Problem } from "./problem.ts";

/** US dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** What a command line or an Action's inputs set. */
export interface SettingFlags {
  model?: string;
  mode?: string;
  strict?: boolean;
  concurrency?: number;
  sampling?: string;
  reuse?: boolean;
  stabilitySamples?: number;
  maxRegressions?: number;
  runner?: string;
  defaultRunner?: string;
  reports?: string[];
  isolation?: string;
  opencodeVersion?: string;
  stateDir?: string;
}

/** Flags, variables, the config file and defaults, resolved in that order. Paths are absolute. */
export interface Settings {
  /** The repository's top folder, or else the folder of the config, or else the working directory. */
  root: string;
  /** The tree that trusted configuration is read from: `root`, or on a pull request a copy of the base commit. */
  configRoot: string;
  configFile?: string;
  skillRoots: string[];
  /** Eval files kept outside their skill, by skill name. */
  evalFiles: Record<string, string[]>;
  /** Why a case is not run, by `skill/id`. */
  skip: Record<string, string>;
  /** Folders besides `root` from which fixtures and linked files may come. */
  outsideFolders: string[];
  stateDir: string;
  toolCacheDir: string;

  mode: "smoke" | "full" | "2tier";
  /** A case's own model comes first, then these in order, then OpenCode's. */
  models: { flag?: string; smoke?: string; full?: string; configured?: string };
  judge: { model?: string; live: boolean; timeoutSeconds: number };
  /** `--runner`: it comes before `defaultRunner`, and a case that declares another is ERROR. */
  runner?: string;
  /** Of the cases that declare none. */
  defaultRunner?: string;
  /** By runner, the version to install and use. */
  runnerVersions: Record<string, string | undefined>;
  /** `config` is merged into every attempt's OpenCode configuration. */
  opencode: { version?: string; config: Record<string, unknown> };
  /** Variables for the agent's shell. */
  env: Record<string, string>;
  /** For cases that name none. */
  network?: Network;
  /** `auto` confines where the host can, `required` refuses to run an agent otherwise, and `ask` leaves that to the user. */
  isolation: "ask" | "auto" | "required" | "none";
  /** It exists once the user has answered that agents may run unconfined. */
  consentFile: string;
  allowUnsafeShell: boolean;
  skipAuthCheck: boolean;
  fixProposals: boolean;

  sampling: "single" | "adaptive";
  /** A flag, an input or the config set it, so it holds for eval files too. */
  samplingIsChosen: boolean;
  /** Left out, `failLead` follows the size of the suite, and `maxAttempts` is 32, or either lead if that is more. */
  adaptive: { passLead: number; failLead?: number; maxAttempts?: number };
  stabilitySamples: number;
  wilsonZ: number;
  /** Left out, it finds its own level. */
  concurrency?: number;
  maxSeconds: number;
  /** Warn when a case takes longer. */
  slowMs?: number;
  reuse: boolean;

  strict: boolean;
  maxRegressions?: number;
  promotion: { days: number; auto: boolean };
  budget: { dailyUsd?: number; timeZone: string };
  prices: Record<string, Price>;
  keepRuns: number;
  /** `format:path` requests. */
  reports: string[];
  prePush: { include: string[]; exclude: string[] };

  /** About the config and the pricing file. A suite's warnings include them. */
  warnings: Problem[];
  /** What the caller passed in, so that another commit's config can be resolved the same way. */
  given: { flags: SettingFlags; defaults: Partial<Settings> };
}
