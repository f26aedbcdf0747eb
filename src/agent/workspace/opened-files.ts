import { constants, copyFileSync, lstatSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { SKILL_FILE, skillInput } from "../../evidence/inputs/inputs.ts";
import type { AgentRequest } from "../../model/agent.ts";
import { unlessThrown } from "../../model/problem.ts";
import { memoize } from "../../system/memo.ts";
import { runInWorker } from "../../system/workers/pool.ts";
import { defineTask } from "../../system/workers/tasks.ts";
import { stagedFolderOf, type Workspace } from "./workspace.ts";

/** Every result lists what its attempts opened. Past this many, all files count. */
const MOST_OPENED = 200;
/** Even a file system that spares itself most updates makes one where the access time is this old. */
const LONG_AGO = new Date("2001-01-01");

interface MarkedFile {
  /** `skill/path` */
  name: string;
  file: string;
  stamp: string;
  /** The runner reads it to show the skill's text, which says nothing of the agent. */
  isLoaded: boolean;
}

/** Learns which of its skills' files an attempt opens, by any tool or process, from the access times of its own copy. */
export async function watchOpenedFiles(workspace: Workspace, { skills, sight }: AgentRequest) {
  const marked = sight?.picksBy ? undefined : await runInWorker(markTask, { workspace, skills, sight });
  let watched = marked?.filter(({ isLoaded }) => !isLoaded);
  return {
    beginLoading() {
      const untouched = marked?.filter((each) => each.isLoaded && !isOpened(each)) ?? [];
      watched = marked;
      return () => {
        for (const each of untouched.splice(0)) each.stamp = mark(each.file);
      };
    },
    /** Undefined where it cannot be told. */
    async list() {
      const opened = watched && (await runInWorker(openedTask, watched));
      return opened && opened.length <= MOST_OPENED ? opened : undefined;
    },
  };
}

type Marking = { workspace: Workspace } & Pick<AgentRequest, "skills" | "sight">;

export const markTask = defineTask("mark the skills' files", ({ workspace, skills, sight }: Marking) => {
  if (!keepsAccessTimes(workspace.dir)) return undefined;
  return skills.flatMap((skill) => {
    const folder = stagedFolderOf(skill, workspace);
    return skillInput(skill)
      .files()
      .map(({ path }): MarkedFile => {
        const [file, isLoaded] = [join(folder, path), path === SKILL_FILE && sight?.hidesFrontMatter === true];
        return { name: `${skill.name}/${path}`, file, stamp: mark(file), isLoaded };
      });
  });
});

export const openedTask = defineTask("look for opened files", (files: MarkedFile[]) =>
  files.filter(isOpened).map(({ name }) => name),
);

/** Some file systems note no reads, and some let a file be copied without one. A run's attempts share a parent folder. */
const keepsAccessTimes = memoize(probeAccessTimes, dirname);

function probeAccessTimes(dir: string): boolean {
  const [file, copy] = [join(dir, "probe"), join(dir, "probe-copy")];
  writeFileSync(file, "probe");
  const reads = [() => readFileSync(file), () => copyFileSync(file, copy, constants.COPYFILE_FICLONE)];
  const areKept = reads.every((read) => {
    mark(file);
    read();
    return statSync(file).atime > LONG_AGO;
  });
  for (const each of [file, copy]) rmSync(each, { force: true });
  return areKept;
}

function mark(file: string): string {
  try {
    utimesSync(file, LONG_AGO, statSync(file).mtime);
    return stampOf(file);
  } catch {
    return "unmarked";
  }
}

/** The time of change shows a move, a new link, and an access time that was put back. */
function stampOf(file: string): string {
  const { ino, atimeMs, ctimeMs } = lstatSync(file);
  return `${ino} ${atimeMs} ${ctimeMs}`;
}

function isOpened({ file, stamp }: MarkedFile): boolean {
  return unlessThrown(() => stampOf(file)) !== stamp;
}
