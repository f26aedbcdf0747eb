import { fileDigest, sha256 } from "../../evidence/digest.ts";
import { visibleSkillFiles } from "../../evidence/inputs/visible-files.ts";
import type { Redactor } from "../../evidence/secrets/redaction.ts";
import type { Case, Skill } from "../../model/case.ts";
import type { CaseResult } from "../../model/results/case-result.ts";
import { counted } from "../../report/figures.ts";
import { type GitHost, tryGit } from "../../system/git/git.ts";
import type { Job } from "../jobs.ts";
import { comparable, textDiff } from "./text-diff.ts";

/** Each failing case of a skill repeats its diff in the results. */
const MOST = { characters: 16_000, files: 40, commits: 20 };
const NO_ROOM = "@@ there is no room for this diff";
const NOT_KEPT = "@@ it changed, but its earlier version is too large, or is not in Git";

/** How the skills that a case loads differ from the base's, or else from those of its baseline. */
export async function skillDiffOf(
  job: Job & { entry: Case },
  host: GitHost,
  redactor: Redactor,
): Promise<CaseResult["skill_diff"]> {
  const recorded = job.baseline?.status === "found" ? job.baseline.baseline.env_manifest.skill_files : undefined;
  const diffs: NonNullable<CaseResult["skill_diff"]> = [];
  let room = MOST.characters;
  for (const skill of new Set([job.entry.skill, ...job.entry.skillsLoaded])) {
    const base = job.base?.entry.skillsLoaded.find(({ name }) => name === skill.name);
    const digests = recorded?.[skill.name];
    const changed = base ? againstBase(skill, base) : digests ? await againstHistory(skill, digests, host) : [];
    for (const { path, was, is } of changed) {
      const file = `${skill.name}/${path}`;
      if (diffs.some((each) => each.file === file)) continue;
      // A new file may be one that Git ignores, such as `.env`. A secret is redacted before a cut can split it.
      const isNew = was?.length === 0 && !path.endsWith(".md");
      const [before, now] = [was, is].map((bytes) => bytes && redactor.bytes(bytes));
      const diff = isNew ? "@@ it is new" : was ? textDiff(before, now, MOST.characters) : NOT_KEPT;
      if (diff === "") continue;
      diffs.push({ file, diff: room > 0 ? diff : NO_ROOM });
      room -= diff.length;
    }
  }
  const { length: more } = diffs.splice(MOST.files);
  if (more > 0) diffs.push({ file: counted(more, "more file"), diff: NO_ROOM });
  return diffs.length > 0 ? diffs : undefined;
}

const filesOf = (skill: Skill) => new Map(visibleSkillFiles(skill).map(({ path, from }) => [path, from]));
const digestOf = (file: string | undefined) => (file === undefined ? sha256("") : fileDigest(file));
const mainFirst = (paths: string[]) => [...new Set(["SKILL.md", ...paths])];

function againstBase(skill: Skill, base: Skill) {
  const [before, now] = [filesOf(base), filesOf(skill)];
  return mainFirst([...now.keys(), ...before.keys()]).flatMap((path) => {
    if (digestOf(before.get(path)) === digestOf(now.get(path))) return [];
    return [{ path, was: comparable(before.get(path)), is: comparable(now.get(path)) }];
  });
}

/** A baseline keeps only digests, so its version of a file is looked for among the file's last commits. */
async function againstHistory(skill: Skill, digests: Record<string, string>, host: GitHost) {
  const now = filesOf(skill);
  const isListed = (path: string) =>
    !Object.keys(digests).some((key) => key === "./" || key === path.replace(/\/.*/s, "/"));
  const changed = [];
  for (const path of mainFirst([...now.keys(), ...Object.keys(digests)])) {
    const digest = Object.hasOwn(digests, path) ? digests[path]?.replace("+x", "") : undefined;
    if (path.endsWith("/") || (digest === undefined && !isListed(path))) continue;
    if (digestOf(now.get(path)) === digest) continue;
    const is = comparable(now.get(path));
    const was = digest === undefined ? Buffer.alloc(0) : is && (await findVersion(skill, path, digest, host));
    changed.push({ path, was, is });
  }
  return changed;
}

async function findVersion({ dir }: Skill, path: string, digest: string, host: GitHost): Promise<Buffer | undefined> {
  const log = await tryGit(dir, ["log", `-${MOST.commits}`, "--format=%H", "--", `:(literal)${path}`], host);
  for (const commit of log.stdout.toString().split("\n").filter(Boolean)) {
    const { stdout } = await tryGit(dir, ["cat-file", "blob", `${commit}:./${path}`], host);
    if (sha256(stdout) === digest) return stdout;
  }
  return undefined;
}
