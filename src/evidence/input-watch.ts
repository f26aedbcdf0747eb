import type { Case } from "../model/case.ts";
import { statOf } from "../system/paths.ts";
import { fixtureFiles, type VisibleFile, visibleSkillFiles } from "./visible-files.ts";

type Inputs = Pick<Case, "skillsLoaded" | "fixtures">;

/** Files are hashed once a run but copied for each attempt, so an edit in between makes the hashes untrue. */
export interface InputWatch {
  /** Call it before the files are hashed. */
  begin(inputs: Inputs): void;
  wereEdited(inputs: Inputs): boolean;
}

export function createInputWatch(): InputWatch {
  const stamps = new Map<string, string>();
  return {
    begin(inputs) {
      for (const [key, list] of partsOf(inputs)) if (!stamps.has(key)) stamps.set(key, stampOf(list));
    },
    wereEdited: (inputs) => partsOf(inputs).some(([key, list]) => stamps.get(key) !== stampOf(list)),
  };
}

function partsOf({ skillsLoaded, fixtures }: Inputs): [key: string, list: () => VisibleFile[]][] {
  return [
    ...skillsLoaded.map((skill): [string, () => VisibleFile[]] => [skill.dir, () => visibleSkillFiles(skill)]),
    [JSON.stringify(fixtures.map(({ to, from }) => [to, from])), () => fixtureFiles(fixtures)],
  ];
}

function stampOf(list: () => VisibleFile[]): string {
  try {
    return list()
      .map(({ path, from }) => `${path} ${statOf(from)?.ctimeMs}`)
      .join("\0");
  } catch {
    return "unreadable";
  }
}
