import { resolve } from "node:path";
import { gradeManifests } from "../commands/grade/grade.ts";
import { runCases } from "../commands/run.ts";
import type { Host } from "../model/host.ts";
import { loadSettings } from "../suite/settings/settings.ts";
import type { CommonOptions, GradeOptions, Report, RunOptions } from "./types.ts";

export type { CaseResult, CheckResult, GradeOptions, Report, RunOptions, Status } from "./types.ts";

/** Does what `eval-harness run` does. A failing case is in the report; only bad input rejects. */
export async function run(options: RunOptions = {}): Promise<Report> {
  const { skills, cases, changed, model, concurrency, sampling, reuse, strict, isolation } = options;
  const host = hostFor(options, options.onCase);
  const settings = loadSettings(host, { model, concurrency, sampling, reuse, strict, isolation });
  return runCases(settings, host, { skills, cases, changed, trigger: "manual" });
}

/** Does what `eval-harness grade` does, and calls no model. */
export async function grade(options: GradeOptions): Promise<Report> {
  return gradeManifests(options.manifests, { strict: options.strict }, hostFor(options));
}

function hostFor({ cwd = ".", env = process.env, signal }: CommonOptions, onCase?: RunOptions["onCase"]): Host {
  return {
    cwd: resolve(cwd),
    env,
    signal: signal ?? new AbortController().signal,
    notify(event) {
      if (event.type === "case-finished") onCase?.(event.result);
    },
  };
}
