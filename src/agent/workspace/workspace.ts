import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { fileDigests } from "../../evidence/digest.ts";
import { inputsOf, skillInput } from "../../evidence/inputs/inputs.ts";
import { mendFrontMatter } from "../../evidence/inputs/skill-text.ts";
import type { InputFile } from "../../evidence/inputs/visible-files.ts";
import type { AgentRequest } from "../../model/agent.ts";
import type { Skill } from "../../model/case.ts";
import { readText } from "../../system/files.ts";
import { defineTask } from "../../system/workers/tasks.ts";

/** One attempt's folder. The agent can reach the four folders in it, and nothing that lies beside them. */
export type Workspace = ReturnType<typeof layOutWorkspace>;

export function layOutWorkspace(dir: string) {
  const folders = {
    work: join(dir, "work"),
    skills: join(dir, "skills"),
    home: join(dir, "home"),
    tmp: join(dir, "tmp"),
  };
  for (const folder of Object.values(folders)) mkdirSync(folder);
  // The case's set-up commands and stubs, if it has any. The sandbox shows it, read-only.
  const setup = join(dir, "setup");
  return { dir, ...folders, setup, transcript: join(dir, "transcript.jsonl") };
}

export const fillTask = defineTask("fill the workspace", fillWorkspace);
export const digestTask = defineTask("hash the workdir", (work: string) => fileDigests(work));

/** Copies in the skills, fixtures and scripts, and gives the digest of each file that the workdir starts with. */
function fillWorkspace({ workspace, request }: { workspace: Workspace; request: AgentRequest }) {
  const { skills, fixtures, scripts } = request;
  for (const input of inputsOf({ skillsLoaded: skills, fixtures, scripts })) {
    copyFiles(input.files(), join(workspace[input.area], input.folder));
  }
  for (const name of Object.keys(scripts?.stubs ?? {})) chmodSync(join(workspace.setup, "stubs", name), 0o755);
  for (const skill of skills) {
    const { name, folder } = skillInput(skill);
    // A command looks for each skill under its name.
    if (folder !== name) symlinkSync(folder, join(workspace.skills, name));
    mendSkillFile(join(workspace.skills, folder, "SKILL.md"));
  }
  return fileDigests(workspace.work);
}

export function stagedFolderOf(skill: Skill, workspace: Workspace): string {
  return join(workspace.skills, skillInput(skill).folder);
}

/** OpenCode mends loose front matter itself, but only the first time that a server reads that text. */
function mendSkillFile(file: string): void {
  if (!existsSync(file)) return;
  const text = readText(file);
  const mended = mendFrontMatter(text);
  if (mended !== text) writeFileSync(file, mended);
}

export function copyFiles(files: readonly InputFile[], target: string): void {
  for (const folder of new Set(files.map(({ path }) => dirname(path))))
    mkdirSync(join(target, folder), { recursive: true });
  for (const file of files) {
    const copy = join(target, file.path);
    if (file.from === undefined) writeFileSync(copy, file.content);
    else copyFileSync(file.from, copy, constants.COPYFILE_FICLONE);
    // Git does not know its folder without these, and they may be empty.
    if (/(^|\/)\.git\/HEAD$/.test(file.path))
      for (const name of ["objects", "refs"]) mkdirSync(join(dirname(copy), name), { recursive: true });
    const { mode } = statSync(copy);
    if (!(mode & constants.S_IWUSR)) chmodSync(copy, mode | constants.S_IWUSR);
  }
}
