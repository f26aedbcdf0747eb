import { join } from "node:path";
import { parseDocument } from "yaml";
import { judgeService } from "../../agent/judge-service.ts";
import { keysAmong, splitModel } from "../../agent/provider.ts";
import { withRuntime } from "../../agent/runtime.ts";
import { type CaseEstimate, createEstimator, likelyUsd, sumEstimates } from "../../engine/estimate.ts";
import { groupBy, sumOf } from "../../model/collections.ts";
import type { Host } from "../../model/host.ts";
import { messageOf } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { describeEstimate } from "../../report/formats/estimate.ts";
import { namesIn } from "../../suite/skills/folders.ts";
import { loadSuite } from "../../suite/suite.ts";
import { readText, statOf } from "../../system/files.ts";
import { defaultBranch, tryGit } from "../../system/git/git.ts";
import { packageRoot } from "../../system/package-root.ts";

/** Each with the event that tells a workflow which already does its job. */
const RECIPES = [
  { name: "evals.yml", event: /\bpull_request\b/ },
  { name: "commands.yml", event: /\bissue_comment\b/ },
];
const MODEL_INPUT = /^( +)with:\n +model: (\S+)\n/m;
const KEY_VARIABLE = /^( +)env:\n +ANTHROPIC_API_KEY: .*\n/m;

function recipe(name: string): string {
  return readText(join(packageRoot(), "docs/recipes", name));
}

export function exampleModel(): string {
  return MODEL_INPUT.exec(recipe("evals.yml"))?.[2] ?? "provider/model";
}

/** Such as `org/eval-harness@v0`. */
export function actionReference(): string {
  return /uses: (\S+\/eval-harness@\S+)/.exec(recipe("evals.yml"))?.[1] ?? "";
}

/** Where Git knows of no default branch, the present one is a better guess than one that does not exist. */
async function mainBranch(root: string, host: Host): Promise<string> {
  const known = (await defaultBranch(root, host))?.replace(/^origin\//, "");
  return known ?? (await tryGit(root, ["branch", "--show-current"], host)).stdout.toString().trim();
}

/** The recipes, fitted to this repository. Where one of ours exists under any name, that file is given. */
export async function planWorkflows(
  root: string,
  host: Host,
  choice: { model: string; isModelInConfig: boolean; env: string[]; budgetUsd?: number },
) {
  const folder = join(root, ".github/workflows");
  const ours = namesIn(folder)
    .map((name) => join(folder, name))
    .filter((file) => statOf(file)?.isFile() && /uses:.*\/eval-harness@/.test(readText(file)));
  const eventsOf = (file: string) => String(parseDocument(readText(file)).get("on"));
  const branch = statOf(join(root, ".git")) && (await mainBranch(root, host));
  const quoted = (text: string) => (/^[a-z][\w./-]*$/i.test(text) ? text : JSON.stringify(text));
  const inputs = [
    ...(choice.isModelInConfig ? [] : [`model: ${quoted(choice.model)}`]),
    ...(choice.budgetUsd ? [`budget-usd: ${choice.budgetUsd}`] : []),
  ];
  const mapping = (indent: string, key: string, lines: string[]) =>
    lines.length === 0 ? "" : `${indent}${key}:\n${lines.map((line) => `${indent}  ${line}\n`).join("")}`;

  return RECIPES.map(({ name, event }) => ({
    file:
      ours.find((file) => event.test(eventsOf(file))) ??
      join(folder, statOf(join(folder, name)) ? `skill-${name}` : name),
    text: recipe(name)
      .replace("branches: [main]", () => `branches: [${quoted(branch || "main")}]`)
      .replace(MODEL_INPUT, (_, indent) => mapping(indent, "with", inputs))
      .replace(KEY_VARIABLE, (_, indent) => mapping(indent, "env", choice.env)),
  }));
}

const DEFAULT_BUDGET_USD = 10;
/** Leaves room for a suspect's further attempts, and for attempts dearer than the typical one. */
const MARGIN = 2;

/** What a pull request that edits the dearest skill would take, and a `budget-usd` for it if the default is too small. */
export async function proposeBudget(project: Settings, host: Host, model: string) {
  const settings: Settings = { ...project, sampling: "adaptive", models: { configured: model } };
  const estimates = await createEstimator(settings, host)(loadSuite(settings).entries.map((entry) => ({ entry })));
  const cases = [...estimates].map(([{ entry }, estimate]) => ({ ...estimate, skill: entry.skill.name }));
  const bySkill = groupBy(cases, ({ skill }) => [skill]);
  const totalOf = (own: CaseEstimate[]) => sumOf(own, likelyUsd);
  const [dearest] = [...bySkill].sort(([, a], [, b]) => totalOf(b) - totalOf(a));
  if (!dearest) return {};
  const [skill, own] = dearest;
  const usd = Math.max(DEFAULT_BUDGET_USD, Math.ceil((MARGIN * totalOf(own)) / 5) * 5);
  const estimate = sumEstimates(own, settings);
  const basis = estimate.usd ? "" : " at a typical price";
  return {
    note: `For an edit of the largest skill, ${skill}, expect ${describeEstimate(estimate)} \`budget-usd: ${usd}\` fits it${basis}.`,
    usd: usd > DEFAULT_BUDGET_USD ? usd : undefined,
  };
}

/** It names a file, which a login step writes. */
const CREDENTIALS_FILE = "GOOGLE_APPLICATION_CREDENTIALS";

/** What a workflow must pass for a model: the `lines` of the step's `env`, and the `steps` left to the user. */
export async function findProviderVariables(model: string, settings: Settings, host: Host) {
  const byHand = (why: string) => ({
    lines: [],
    steps: [`If ${model} needs a key, pass it under \`env\` in the workflow. ${why}`],
  });
  try {
    const { providerID } = splitModel(model);
    const names = await withRuntime(settings, host, (runtime) => judgeService.variableNames(providerID, runtime));
    return names.length > 0 ? describeVariables(model, names) : byHand("No variable is known for its provider.");
  } catch (error) {
    return byHand(`${judgeService.title} could not be asked for its name: ${messageOf(error)}`);
  }
}

function describeVariables(model: string, all: string[]) {
  const names = [...new Set(all)].filter((name) => /^\w+$/.test(name) && name !== CREDENTIALS_FILE);
  const needsLogin = all.includes(CREDENTIALS_FILE);
  const keys = needsLogin ? [] : keysAmong(names);
  // GitHub keeps names that start with GITHUB_ for itself, and the job's own token cannot call a model.
  const stored = (name: string) => name.replace(/^GITHUB_/, "MODEL_GITHUB_");
  const others = names.filter((name) => !keys.includes(name));
  const steps = [
    keys.length === 1 && `Add the repository secret ${keys.map(stored)}, for ${model}.`,
    keys.length > 1 && `Of the repository secrets ${keys.map(stored).join(", ")}, add what you use for ${model}.`,
    others.length > 0 && `Add the repository variable${others.length > 1 ? "s" : ""} ${others.join(", ")}.`,
    needsLogin && `Add a step that sets ${CREDENTIALS_FILE}, such as google-github-actions/auth, before ours.`,
  ];
  return {
    lines: names.map((name) => `${name}: \${{ ${keys.includes(name) ? "secrets" : "vars"}.${stored(name)} }}`),
    steps: steps.filter((step) => step !== false),
  };
}
