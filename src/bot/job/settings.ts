import { openSetup } from "../../agent/setup.ts";
import type { EvaluatorOptions } from "../../engine/evaluator.ts";
import { defaultModel } from "../../engine/model-choice.ts";
import type { Environment } from "../../model/host.ts";
import { unlessRefused } from "../../model/problem.ts";
import type { GatePolicy } from "../../model/results/report.ts";
import type { Settings } from "../../model/settings.ts";
import { loadSettings } from "../../suite/settings/settings.ts";
import type { JobContext } from "./context.ts";

const DEPENDABOT = "dependabot[bot]";

/** Inputs beat the config, and the config beats the Action's own defaults. */
export function loadActionSettings(context: JobContext, configRoot?: string): Settings {
  const { model, mode, sampling, concurrency, isolation, opencodeVersion, strict } = context.inputs;
  // A scheduled run is there to catch a model that drifts, and a dispatch is a request to run.
  const reuse = context.inputs.reuse ?? context.run.isOfChange;
  const flags = { model, mode, sampling, concurrency, isolation, opencodeVersion, strict, reuse };
  const settings = loadSettings(
    context.host,
    { ...flags, defaultRunner: context.inputs.runner, stateDir: context.stateDir },
    { configRoot, defaults: { sampling: "adaptive", isolation: "required" } },
  );
  return withoutLocalChoices(settings);
}

/** A config is shared with the command, where `auto` goes on unconfined. Here only an explicit `none` does. */
export function withoutLocalChoices(settings: Settings): Settings {
  return { ...settings, isolation: settings.isolation === "none" ? "none" : "required" };
}

export function gateOf({ inputs }: JobContext): GatePolicy {
  return {
    strict: inputs.strict,
    blocking: inputs.failOnRegression,
    max_regressions: null,
    existing_failures: inputs.existingFailures,
  };
}

export function evaluatorOptionsOf(context: JobContext, budgetUsd = context.inputs.budgetUsd): EvaluatorOptions {
  const { run, inputs } = context;
  const getsNoSecrets = run.pull?.fromFork || [run.pull?.author, run.actor].includes(DEPENDABOT);
  return {
    trigger: run.event,
    gate: gateOf(context),
    spendCapUsd: budgetUsd / (inputs.shard?.count ?? 1),
    keyless: getsNoSecrets ? "indeterminate" : "error",
  };
}

/** The model of cases that name none. An OpenCode config that cannot be read is reported by the cases that need it. */
export function usableModelIn(settings: Settings, env: Environment): string | undefined {
  return unlessRefused(() => defaultModel(settings, openSetup(settings, env)));
}
