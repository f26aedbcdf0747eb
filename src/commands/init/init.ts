import { basename, dirname, join } from "node:path";
import { stringify } from "yaml";
import { judgeService } from "../../agent/judge-service.ts";
import type { Host } from "../../model/host.ts";
import { describeProblem, Refusal, usageRefusal } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { nameList } from "../../model/text.ts";
import { terminalText } from "../../report/markup/escape.ts";
import { selectSkills } from "../../suite/selection.ts";
import { CONFIG_PATH } from "../../suite/settings/config-file.ts";
import type { Config } from "../../suite/settings/config-schema.ts";
import { loadSettings } from "../../suite/settings/settings.ts";
import { declaredSkill, isEvalJson } from "../../suite/skills/eval-files.ts";
import { usualSkillRoots } from "../../suite/skills/folders.ts";
import type { FoundSkill } from "../../suite/skills/found-skill.ts";
import { boundsOf, findSkills, skillNamed } from "../../suite/skills/skills.ts";
import { displayPath, isWithin, realPath, statOf } from "../../system/files.ts";
import type { Answer } from "../answer.ts";
import { createFile, ignoredByGit, schemaHint } from "./files.ts";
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

const NOT_THE_PROJECTS_OWN = [
  "**/node_modules/**",
  "**/.git/**",
  "**/.venv/**",
  "**/vendor/**",
  "**/fixtures/**",
  "**/files/**",
];

/**
 * Searches the whole repository, which loading a suite is too frequent to do. Gives what the `config` must say for the
 * skills and eval files that the usual places miss, and the `settings` as they will be with it.
 */
async function surveyLayout(current: Settings) {
  const { root } = current;
  const search = { cwd: root, absolute: true, dot: true, followSymbolicLinks: false, ignore: NOT_THE_PROJECTS_OWN };
  // As it loads, this library searches the disk for an optional package.
  const { glob } = await import("tinyglobby");
  const files = (await glob(["**/SKILL.md", "**/*{eval,trigger}*.json"], search)).sort();
  const config: Pick<Config, "skills_root" | "eval_files"> = {};

  let settings = current.skillRoots.some((each) => isWithin(root, each))
    ? current
    : { ...current, skillRoots: usualSkillRoots(root) };
  if (findSkills(settings).found.length === 0) {
    const skillFiles = files.filter((file) => basename(file) === "SKILL.md");
    const skillRoots = [...new Set(skillFiles.map((file) => dirname(dirname(file))))];
    settings = { ...settings, skillRoots };
    if (skillRoots.length > 0) config.skills_root = skillRoots.map((each) => displayPath(root, each));
  }

  const { found } = findSkills(settings);
  const claimed = new Set(found.flatMap(({ evalFiles }) => evalFiles.map(realPath)));
  const outside = new Map<string, string[]>();
  const notes: string[] = [];
  for (const file of files.filter((each) => isEvalJson(basename(each)) && !claimed.has(realPath(each)))) {
    const [shown, name] = [displayPath(root, file), ownerOf(file, found, settings)?.skill.name];
    if (isInSkillOfItsOwn(file)) notes.push(`${shown} is not run. To run it, add its skill to \`skills_root\`.`);
    else if (name === undefined) notes.push(`${shown} is not run. To run it, list it under \`eval_files\`.`);
    else outside.set(name, [...(outside.get(name) ?? []), file]);
  }
  if (outside.size === 0) return { config, settings, notes };
  config.eval_files = Object.fromEntries(
    [...outside].map(([name, paths]) => [name, paths.map((path) => displayPath(root, path))]),
  );
  const evalFiles = { ...settings.evalFiles, ...Object.fromEntries(outside) };
  return { config, settings: { ...settings, evalFiles }, notes };
}

/** The skill that the file or the `evals.json` beside it names; else the nearest folder with a skill's name; else the only skill. */
function ownerOf(file: string, found: FoundSkill[], settings: Settings): FoundSkill | undefined {
  const { root } = settings;
  const declaredIn = (path: string) => declaredSkill(path, root, boundsOf(settings));
  const declared = declaredIn(file) ?? declaredIn(join(dirname(file), "evals.json"));
  const folders = displayPath(root, dirname(file)).split("/").reverse();
  const named = [declared ?? [], folders].flat().map((name) => skillNamed(found, name.replace(/-workspace$/, "")));
  return named.find(Boolean) ?? (found.length === 1 && declared === undefined ? found[0] : undefined);
}

/** An example or a snapshot, which brings its own eval files. */
function isInSkillOfItsOwn(file: string): boolean {
  return basename(dirname(file)) === "evals" && statOf(join(dirname(file), "../SKILL.md")) !== undefined;
}
