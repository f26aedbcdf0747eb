import { readdirSync } from "node:fs";
import { machine, type } from "node:os";
import { join, posix } from "node:path";
import type { Case, Skill } from "../../model/case.ts";
import type { EnvironmentManifest } from "../../model/environment.ts";
import type { Settings } from "../../model/settings.ts";
import { timestamp } from "../../model/text.ts";
import { hasCode, isWithin, statOf } from "../../system/files.ts";
import { memoize } from "../../system/memo.ts";
import { canonicalDigest, compareBytewise, listingDigest, sha256 } from "../digest.ts";
import { contentDigest, createInputReader, createNoticeReader, ownInputsOf, skillInput } from "./inputs.ts";
import { fixtureFiles } from "./visible-files.ts";

/** A reader takes each folder as it first finds it. To see an edit, make a new reader. */
export function createEnvironmentReader(
  settings: Pick<Settings, "root" | "stateDir" | "opencode" | "env" | "network">,
  read = createInputReader(),
  notice = createNoticeReader(read),
) {
  const folderHashes = createFolderHasher(settings);
  const skillListing = (skill: Skill) => read(skillInput(skill));
  const digestOfSkills = (skills: Skill[]) =>
    canonicalDigest(Object.fromEntries(skills.map((skill) => [skill.name, skillListing(skill).digest])));
  // A skill's trigger cases share one list of skills, which is as long as the repository is large.
  const apartFromRivals = memoize((own: Skill) =>
    memoize((loaded: Skill[]) => ({
      listed: loaded.filter((skill) => skill.name === own.name),
      rivalsSha: digestOfSkills(loaded.filter((skill) => skill.name !== own.name)),
    })),
  );
  const platform = `${type()}-${machine()}`;

  // The runner's `version` enters no digest, so whoever only wants those leaves it out.
  return (testCase: Case, run: { model: string; version?: string }): EnvironmentManifest => {
    const { listed, rivalsSha } = testCase.trigger
      ? apartFromRivals(testCase.skill)(testCase.skillsLoaded)
      : { listed: testCase.skillsLoaded, rivalsSha: undefined };
    const own = ownInputsOf(testCase).map((input) => ({ name: input.name, ...read(input) }));
    const ownFiles = own.flatMap(({ name, entries }) =>
      Object.entries(entries).map(([path, digest]) => [name === "fixtures" ? path : `${name}: ${path}`, digest]),
    );
    const ownDigests = Object.fromEntries(own.map(({ name, digest }) => [name, digest]));
    const { prompt = "", checks = [], ground_truth } = testCase.document;
    const { name: runner, ...runnerConfig } = testCase.runner;
    const inputs = {
      model_id: run.model,
      runner,
      runner_config_sha: sha256(JSON.stringify(runnerConfig)),
      prompt_sha: canonicalDigest(testCase.user ? [prompt, testCase.user] : prompt),
      ...(rivalsSha && { rivals_sha: rivalsSha }),
      agent_settings_sha: canonicalDigest({
        opencode: [settings.opencode.config, testCase.opencode],
        env: { ...settings.env, ...testCase.env },
        temperature: testCase.temperature,
        network: testCase.network ?? settings.network,
        mcp: testCase.mcp,
      }),
    };
    const digestWith = (skills: object) => canonicalDigest({ ...inputs, ...ownDigests, ...skills });
    const { digest, outline } = notice(testCase);
    return {
      schema_version: 4,
      timestamp: timestamp(),
      skill_under_test: testCase.skill.name,
      opencode_version: run.version ?? "none",
      node_version: process.version,
      platform,
      ...inputs,
      rubric_sha: canonicalDigest(ground_truth ? [checks, ground_truth] : checks),
      ...(ground_truth ? { truth_sha: canonicalDigest(ground_truth) } : {}),
      ...toolManifestSha(testCase),
      ...folderHashes(testCase.skill),
      skill_files: Object.fromEntries(listed.map((skill) => [skill.name, skillListing(skill).entries])),
      fixture_files: Object.fromEntries(ownFiles),
      inputs_sha: digestWith({ skills: digestOfSkills(listed) }),
      noticed_sha: digestWith({ rivals_sha: undefined, skills: digest }),
      outline_sha: digestWith({ rivals_sha: undefined, skills: outline }),
    };
  };
}

/** The file as the workdir holds it before the attempt. */
function toolManifestSha({ toolManifestFile, fixtures }: Case): { tool_manifest_sha?: string } {
  if (toolManifestFile === undefined) return {};
  const wanted = posix.normalize(toolManifestFile);
  const file = fixtureFiles(fixtures).find(({ path }) => path === wanted);
  return file ? { tool_manifest_sha: contentDigest(file) } : {};
}

const isNoBaseline = (path: string) => !`/${path}`.includes("/evals/baselines/");
const isBundled = (path: string) => /\.(md|sh|yaml|json)$/.test(path) && isNoBaseline(path);

/** The hashes of whole folders, by the recipes of 0.5. Each folder is read once. */
function createFolderHasher(settings: Pick<Settings, "root" | "stateDir">) {
  const skillSha = memoize((dir: string) => hashFolder(dir, "missing", isNoBaseline));
  const fixtureSha = memoize((dir: string) => hashFolder(join(dir, "evals", "fixtures"), "none"));
  const rootHashes = memoize((root: string) => ({
    skill_bundle_sha: hashFolder(root, "missing", isBundled),
    per_skill_sha: Object.fromEntries(foldersIn(root).map((name) => [name, skillSha(join(root, name))])),
  }));
  const holdsState = (folder: string) => isWithin(folder, settings.stateDir);

  return ({ dir, root }: Skill) => {
    // For a skill at a project's top, the recipes would read the whole project, with its Git data and our own runs.
    const dirIsProject = holdsState(dir) || (dir === settings.root && statOf(join(dir, ".git")) !== undefined);
    const rootIsProject = dirIsProject || holdsState(root) || root === settings.root;
    return {
      ...(dirIsProject ? {} : { skill_sha: skillSha(dir) }),
      ...(rootIsProject ? {} : rootHashes(root)),
      fixture_sha: fixtureSha(dir),
    };
  };
}

function hashFolder(dir: string, ifAbsent: string, keep?: (path: string) => boolean): string {
  try {
    return statOf(dir)?.isDirectory() ? listingDigest(dir, keep) : ifAbsent;
  } catch (error) {
    // These hashes take in files that the case does not use, so they must not stop it.
    if (hasCode(error, "EACCES", "EPERM", "ENOENT")) return "unreadable";
    throw error;
  }
}

function foldersIn(root: string): string[] {
  if (!statOf(root)?.isDirectory()) return [];
  return readdirSync(root)
    .filter((name) => !name.startsWith(".") && statOf(join(root, name))?.isDirectory())
    .sort(compareBytewise);
}
