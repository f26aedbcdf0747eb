import { join } from "node:path";
import { stringify } from "yaml";
import { judgeService } from "../../agent/judge-service.ts";
import type { Host } from "../../model/host.ts";
import { describeProblem, Refusal, usageRefusal } from "../../model/problem.ts";
import { nameList } from "../../model/text.ts";
import { terminalText } from "../../report/markup/escape.ts";
import { selectSkills } from "../../suite/selection.ts";
import { CONFIG_PATH } from "../../suite/settings/config-file.ts";
import { loadSettings } from "../../suite/settings/settings.ts";
import { findSkills } from "../../suite/skills/skills.ts";
import { displayPath, isWithin } from "../../system/paths.ts";
import type { Answer } from "../answer.ts";
import { createFile, ignoredByGit, schemaHint } from "./files.ts";
import { surveyLayout } from "./layout.ts";
import { exampleModel, findProviderVariables, planWorkflows, proposeBudget } from "./workflows.ts";

export interface InitOptions {
  model?: string;
  skill?: string[];
}

const JUDGE_HINT = `# The judge of evals.json statements and llm_judge checks. Left out, it is the model above.
# llm_judge:
#   model: provider/model
`;
const MODEL = /^[\w.-]+\/\S+$/;

/** Writes what a repository lacks in order to be evaluated. Overwrites nothing. */
export async function initProject(host: Host, options: InitOptions = {}) {
  if (options.model !== undefined && !MODEL.test(options.model)) {
    throw usageRefusal(`\`${options.model}\` is not a model.`, "Write it as `provider/model`.");
  }
  const before = loadSettings(host);
  const { root } = before;
  const configFile = before.configFile && isWithin(root, before.configFile) ? before.configFile : undefined;
  const layout = await surveyLayout(before);
  const settings = configFile ? before : layout.settings;
  const found = findSkills(settings).found.filter(({ skill, refused }) => !refused && isWithin(root, skill.dir));
  if (found.length === 0) {
    const fix = configFile
      ? "Correct `skills_root` in the config."
      : "Run it in a repository that holds a SKILL.md, such as `skills/NAME/SKILL.md`.";
    throw new Refusal({ message: `No skill was found in ${root}.`, fix });
  }
  const selected = selectSkills(found, options.skill ?? [], settings);

  const model = options.model ?? settings.models.configured ?? projectModel(root) ?? exampleModel();
  const { config, notes } = layout;
  const files: { path: string; written: boolean }[] = [];
  const create = (file: string, text: string) =>
    files.push({ path: displayPath(root, file), written: createFile(file, text) });

  const configPath = configFile ?? join(root, CONFIG_PATH);
  create(configPath, [schemaHint(configPath, root, "config"), stringify({ model, ...config }), JUDGE_HINT].join("\n"));
  if (configFile && Object.keys(config).length > 0) {
    notes.push(`To run all that was found, add this to the config: ${JSON.stringify(config)}`);
  }
  // A workflow does not have this shell's variables.
  const inWorkflow = { ...host, env: { ...host.env, EVAL_MODEL: undefined, OPENCODE_MODEL: undefined } };
  const isModelInConfig = !configFile || loadSettings(inWorkflow).models.configured === model;
  const variables = await findProviderVariables(model, settings, host);
  const budget = await proposeBudget(settings, host, model);
  const choice = { model, isModelInConfig, env: variables.lines, budgetUsd: budget.usd };
  for (const { file, text } of await planWorkflows(root, host, choice)) create(file, text);
  if (options.model && !isModelInConfig && !files.some(({ written }) => written)) {
    notes.push(`--model changed no file. To use it, put \`model: ${model}\` in the config.`);
  }
  const paths = files.map(({ path }) => path);
  notes.push(...(await ignoredByGit(root, paths, host)));
  for (const { problem } of selected) if (problem) notes.push(describeProblem(problem));

  const uncovered = selected.flatMap(({ skill, evalFiles, problem }) =>
    evalFiles.length > 0 || problem ? [] : skill.name,
  );
  const draft = `Write cases, or have the model draft them: \`eval-harness draft --skill=${uncovered[0]}\`.`;
  const nextSteps = [
    ...variables.steps,
    ...(uncovered.length > 0 ? [`Not covered: ${nameList(uncovered)}. ${draft}`] : []),
    "Check the cases with `eval-harness validate`, and try them with `eval-harness run --all`.",
    "Commit these files and open a pull request.",
  ];
  return { files, notes, price: budget.note, nextSteps };
}

export async function answerInit(host: Host, options: InitOptions): Promise<Answer> {
  const setup = await initProject(host, options);
  const { files, notes, price, nextSteps } = setup;
  const paragraphs = [
    files.map(({ path, written }) => `${written ? "wrote" : "kept "} ${path}`),
    notes,
    price ? [price] : [],
    nextSteps.map((step, index) => `${index + 1}. ${step}`),
  ];
  const text = paragraphs.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
  return { document: setup, preface: () => terminalText(text) };
}

function projectModel(root: string): string | undefined {
  const model = judgeService.projectModel(root);
  return typeof model === "string" && MODEL.test(model) ? model : undefined;
}
