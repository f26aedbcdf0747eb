import { dirname } from "node:path";
import { compileProblems } from "../grading/checks.ts";
import { type Case, caseName, isMalformed, type Skill } from "../model/case.ts";
import type { Host } from "../model/host.ts";
import { describeProblem, type Problem, Refusal } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { STRICT_EXIT_CODES } from "../model/status.ts";
import { counted } from "../report/figures.ts";
import { oneLine, terminalText } from "../report/markup/escape.ts";
import { baselinePath, parseBaseline } from "../store/baselines.ts";
import { findReview } from "../store/reviews.ts";
import { describeSkipped, HOW_TO_GET_CASES, selectSkills, whereSkillsGo } from "../suite/selection.ts";
import { loadSettings } from "../suite/settings/settings.ts";
import { lintSkill } from "../suite/skill-lint.ts";
import { namesIn } from "../suite/skills/folders.ts";
import { problemOf } from "../suite/skills/link-problems.ts";
import { findSkills } from "../suite/skills/skills.ts";
import { loadSuite } from "../suite/suite.ts";
import { displayPath, readText } from "../system/files.ts";
import type { Answer } from "./answer.ts";

interface ProjectFindings {
  counts: { skills: number; cases: number; checks: number; baselines: number };
  problems: Problem[];
  warnings: Problem[];
}

const BASELINE_SUFFIX = ".baseline.json";

/** Checks the config, and the text, cases, baselines and reviews of these skills or of all. Starts no agent. */
export async function validateProject(host: Host, skills: string[] = []) {
  const counts = { skills: 0, cases: 0, checks: 0, baselines: 0 };
  const findings: ProjectFindings = { counts, problems: [], warnings: [] };
  try {
    await inspect(loadSettings(host), skills, findings);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    findings.problems.push(error.problem);
  }
  // What is wrong with a skill is wrong with each of its cases, and is said once.
  const distinct = (list: Problem[]) => [...new Map(list.map((each) => [describeProblem(each), each])).values()];
  const [problems, warnings] = [distinct(findings.problems), distinct(findings.warnings)];
  return { schema_version: 1, valid: problems.length === 0, counts, problems, warnings };
}

export async function answerValidate(host: Host, flags: { skill?: string[] }): Promise<Answer> {
  const document = await validateProject(host, flags.skill);
  const { valid, counts, problems, warnings } = document;
  const line = (level: string) => (problem: Problem) => terminalText(oneLine(`${level}: ${describeProblem(problem)}`));
  const checked = (["skill", "case", "check", "baseline"] as const).map((noun) => counted(counts[`${noun}s`], noun));
  const found = `${counted(problems.length, "error")}, ${counted(warnings.length, "warning")}`;
  const lines = [...problems.map(line("error")), ...warnings.map(line("warning")), `${checked.join(", ")}: ${found}`];
  return { document, preface: () => lines.join("\n"), exitCode: valid ? 0 : STRICT_EXIT_CODES.ERROR };
}

async function inspect(settings: Settings, names: string[], findings: ProjectFindings): Promise<void> {
  const skills = selectSkills(findSkills(settings).found, names, settings);
  // Asked for by name, skills that all lack cases would be refused.
  const hasNoFiles = names.length > 0 && skills.every(({ evalFiles, refused }) => evalFiles.length === 0 && !refused);
  const suite = hasNoFiles
    ? { skills: [], entries: [], warnings: [...settings.warnings, ...skills.flatMap(({ warnings = [] }) => warnings)] }
    : loadSuite(settings, { skills: names });
  findings.counts.skills = skills.length;
  findings.counts.cases = suite.entries.length;
  findings.warnings = [...suite.warnings, ...modelWarnings(settings)];
  if (suite.skipped) findings.warnings.push({ message: describeSkipped(suite.skipped) });
  else if (suite.entries.length === 0) {
    const message = "There are no cases.";
    if (skills.length === 0) findings.problems.push({ message, fix: whereSkillsGo(settings) });
    else findings.warnings.push({ message, fix: HOW_TO_GET_CASES });
  }
  for (const entry of suite.entries) {
    if (isMalformed(entry)) for (const problem of entry.problems) findings.problems.push(problem);
    else await inspectCase(entry, settings, findings);
  }

  const cases = new Set(suite.entries.map(caseName));
  const covered = new Set(suite.entries.map(({ skill }) => skill.name));
  for (const found of skills) {
    if (found.problem && !covered.has(found.skill.name)) findings.warnings.push(found.problem);
    for (const warning of await lintSkill(found, settings.root)) findings.warnings.push(warning);
    if (!found.refused) inspectBaselines(found.skill, cases, settings.root, findings);
  }
}

async function inspectCase({ checks, source, skill, id }: Case, settings: Settings, findings: ProjectFindings) {
  findings.counts.checks += checks.length;
  for (const check of checks) {
    for (const message of await compileProblems(check, settings)) {
      findings.problems.push({ file: source.file, line: check.line, message });
    }
  }
  try {
    findReview(skill, id);
  } catch (error) {
    findings.problems.push(problemOf(error, settings.root));
  }
}

function inspectBaselines(skill: Skill, cases: Set<string>, root: string, findings: ProjectFindings): void {
  for (const name of namesIn(dirname(baselinePath(skill, "any"))).filter((each) => each.endsWith(BASELINE_SUFFIX))) {
    const id = name.slice(0, -BASELINE_SUFFIX.length);
    const file = displayPath(root, baselinePath(skill, id));
    findings.counts.baselines++;
    if (!cases.has(caseName({ skill, id }))) {
      const message = `No case has the id \`${id}\`.`;
      findings.warnings.push({ file, message, fix: "Rename or delete this baseline." });
    }
    try {
      parseBaseline(readText(baselinePath(skill, id)));
    } catch (error) {
      findings.problems.push({ ...problemOf(error, root), file });
    }
  }
}

/** Only a warning, because a command may name its model in any way. */
function modelWarnings({ models, judge }: Settings): Problem[] {
  return [...Object.values(models), judge.model]
    .filter((model) => model !== undefined && !model.includes("/"))
    .map((model) => ({ message: `The model \`${model}\` names no provider.`, fix: "Write it as `provider/model`." }));
}
