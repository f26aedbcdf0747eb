import { type CaseSource, caseName, type Suite, type SuiteEntry } from "../model/case.ts";
import { LIMITS } from "../model/limits.ts";
import { type Problem, Refusal } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { displayPath } from "../system/files.ts";
import { memoize } from "../system/memo.ts";
import { suggestKey } from "../system/nearest-key.ts";
import { idFromFileName } from "./case-id.ts";
import { ifPresent, type PathProbe } from "./cases/fixtures.ts";
import { createInputResolver } from "./cases/inputs.ts";
import { type ParsedCase, parseCase, unreadableCase } from "./cases/parse.ts";
import { type EvalsContext, translateEvalsJson } from "./evals-json/file.ts";
import { HOW_TO_GET_CASES, refuseAllSkipped, type Selection, selectEntries, selectSkills } from "./selection.ts";
import { formatOf, readEvalFile, readListing } from "./skills/eval-files.ts";
import type { FoundSkill } from "./skills/found-skill.ts";
import { problemOf } from "./skills/link-problems.ts";
import { boundsOf, findSkills } from "./skills/skills.ts";

export interface LoadedSuite {
  settings: Settings;
  suite: Suite;
}

/** Two commits of a project share most of their cases, and parsing is most of the cost of loading. */
const lastParsed = new Map<string, { text: string; parsed: ParsedCase }>();
const MOST_REMEMBERED = 10_000;

/** A case that cannot be used is an entry too. Only a selection that matches nothing is refused. */
export function loadSuite(settings: Settings, selection: Selection = {}, locate = ifPresent): Suite {
  const { skills: skillNames = [] } = selection;
  const { found, warnings: aboutSkills } = findSkills(settings, locate);
  const warnings = [...settings.warnings, ...aboutSkills];
  const { refuseTooManyCases, readSkill } = createSkillReader(settings, found, warnings, locate);

  const selected = selectSkills(found, skillNames, settings);
  refuseTooManyCases(selected);
  const entries = selected.flatMap((owner) => {
    const own = readSkill(owner);
    if (own.length === 0 && skillNames.length > 0) warnings.push(noCases([owner], settings));
    return own;
  });
  if (entries.length === 0 && skillNames.length > 0) throw new Refusal(noCases(selected, settings));
  const chosen = selectEntries(entries, selection, settings);
  if (chosen.partial) refuseAllSkipped(chosen);
  else warnings.push(...unknownSkips(entries, settings));
  return { skills: found.map(({ skill }) => skill), ...chosen, warnings };
}

function unknownSkips(entries: SuiteEntry[], { skip, configFile, configRoot }: Settings): Problem[] {
  const names = entries.map(caseName);
  const file = configFile && displayPath(configRoot, configFile);
  return Object.keys(skip)
    .filter((name) => !names.includes(name))
    .map((name) => ({ file, message: `\`skip\` names no case \`${name}\`.`, fix: suggestKey(name, names) }));
}

function createSkillReader(settings: Settings, found: FoundSkill[], warnings: Problem[], locate: PathProbe) {
  const { root } = settings;
  const resolveInputs = createInputResolver(settings, found, warnings, locate);
  const bounds = boundsOf(settings);
  const listFile = memoize((file: string) => readListing(file, root, bounds));
  /** Nothing for a YAML case, which has its file to itself. */
  const listingOf = (file: string, { shares }: FoundSkill) =>
    formatOf(file) === "yaml" ? undefined : (shares?.get(file) ?? listFile(file));

  /** Before the cases are built, which is what takes the time and the memory. */
  function refuseTooManyCases(skills: FoundSkill[]): void {
    let count = 0;
    for (const owner of skills) {
      for (const file of owner.evalFiles) {
        const listing = listingOf(file, owner);
        count += listing && "entries" in listing ? listing.entries.length : 1;
        if (count <= LIMITS.cases) continue;
        const message = `The suite is over the limit of ${LIMITS.cases.toLocaleString("en")} cases.`;
        throw new Refusal({ message, fix: "Run one skill at a time, with `--skill`." });
      }
    }
  }

  function parseFile(file: string, owner: FoundSkill, earlier: EvalsContext["earlier"]): ParsedCase[] {
    try {
      const listing = listingOf(file, owner);
      if (!listing) return [parseOnce(readEvalFile(file, root, bounds), displayPath(root, file))];
      if (!("entries" in listing)) return [unreadableCase(file, listing)];
      return translateEvalsJson(listing, { file, root, owner, found, locate, earlier, warnings });
    } catch (error) {
      return [unreadableCase(file, problemOf(error, root))];
    }
  }

  function readSkill(owner: FoundSkill): SuiteEntry[] {
    const { skill, refused, problem } = owner;
    if (refused && problem) {
      const source = { file: problem.file ?? "", line: 1, format: "yaml" } as const;
      return [{ skill, id: "skill", source, problems: [problem] }];
    }
    warnings.push(...(owner.warnings ?? []));
    const earlier = new Map();
    const entries = owner.evalFiles.flatMap((file) =>
      parseFile(file, owner, earlier).map((parsed): SuiteEntry => {
        if ("definition" in parsed) {
          for (const warning of parsed.warnings) warnings.push(warning);
          return { ...resolveInputs(parsed, owner, file), ...parsed.marks };
        }
        const source = { file: displayPath(root, file), line: parsed.line, format: formatOf(file) };
        return { skill, id: parsed.id, source, problems: parsed.problems, ...parsed.marks };
      }),
    );
    return withoutRepeatedIds(entries);
  }

  return { refuseTooManyCases, readSkill };
}

function parseOnce(text: string, file: string): ParsedCase {
  const last = lastParsed.get(file);
  if (last?.text === text) return last.parsed;
  const parsed = parseCase(text, file);
  if (lastParsed.size < MOST_REMEMBERED) lastParsed.set(file, { text, parsed });
  return parsed;
}

/** Two cases with one id would share a baseline. The later one is malformed, under an id of its own. */
function withoutRepeatedIds(entries: SuiteEntry[]): SuiteEntry[] {
  const ids = new Set(entries.map(({ id }) => id));
  const firstSources = new Map<string, CaseSource>();
  return entries.map((entry, index) => {
    const { skill, id, source } = entry;
    const first = firstSources.get(id);
    if (!first) {
      firstSources.set(id, source);
      return entry;
    }
    const message = `The id \`${id}\` is already taken, at ${first.file}:${first.line}.`;
    const problem = { file: source.file, line: source.line, message, fix: "Give this case another id." };
    const ownId =
      [idFromFileName(source.file), `${id}.repeated`].find((free) => !ids.has(free)) ?? `${id}.repeated-${index}`;
    ids.add(ownId);
    return { skill, id: ownId, source, problems: [problem] };
  });
}

function noCases(owners: FoundSkill[], settings: Settings): Problem {
  const names = owners.map(({ skill }) => `\`${skill.name}\``).join(", ");
  const evals = displayPath(settings.root, `${owners[0]?.skill.dir}/evals`);
  const fix = `Add ${evals}/cases/NAME.yaml or ${evals}/evals.json. ${HOW_TO_GET_CASES}`;
  return { message: `There are no cases for ${names}.`, fix };
}
