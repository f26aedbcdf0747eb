import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { nestingOf } from "../../evidence/inputs/inputs.ts";
import { visibleSkillFiles } from "../../evidence/inputs/visible-files.ts";
import type { Skill } from "../../model/case.ts";
import type { Difference, RunnableCase } from "./differences.ts";
import { revertHunks } from "./hunks.ts";

type FileEdit = Extract<Difference, { path: string }>;

/** The head with some differences put back. Edited skills are written below `scratch`. */
export function buildVariant(base: RunnableCase, head: RunnableCase, reverted: Difference[], scratch: string) {
  const variant = { ...head };
  const skills = new Map(head.skillsLoaded.map((skill) => [skill.name, skill]));
  for (const difference of reverted) {
    if (difference.kind === "fields") Object.assign(variant, difference.fields);
    else if (difference.kind === "skill" && difference.base) skills.set(difference.skill, difference.base);
    else if (difference.kind === "skill") skills.delete(difference.skill);
  }
  variant.skillsLoaded = [...skills.values()].map((skill) => {
    const own = reverted.filter((edit) => "path" in edit).filter((edit) => edit.skill === skill.name);
    if (own.length === 0) return skill;
    const renamed = own.some((edit) => edit.kind === "hunk" && edit.path === "SKILL.md" && setsName(edit.hunk.removed));
    const { loadName } = (renamed && base.skillsLoaded.find(({ name }) => name === skill.name)) || skill;
    return { ...writeSkill(skill, own, scratch), loadName };
  });
  // The sealed case must say what was run. JSON is YAML.
  const { turns, user, max_turns } = (variant.user === head.user ? head : base).document;
  variant.document = { ...variant.document, prompt: variant.prompt, turns, user, max_turns };
  variant.text = JSON.stringify(variant.document, null, 2);
  return variant;
}

function setsName(lines: readonly string[]): boolean {
  return lines.some((line) => line.startsWith("name:"));
}

function writeSkill(skill: Skill, edits: FileEdit[], scratch: string): Skill {
  const root = mkdtempSync(join(scratch, "variant-"));
  const files = new Map<string, string | undefined>(visibleSkillFiles(skill).map(({ path, from }) => [path, from]));
  for (const edit of edits) if (edit.kind === "file") files.set(edit.path, edit.from);
  const outer = [...files.keys(), ...(skill.linked ?? []).map(({ to }) => to)].filter((path) => path.startsWith("../"));
  const dir = join(root, nestingOf(skill.dir, outer) || skill.name);
  for (const [path, from] of files) {
    if (from === undefined) continue;
    const file = join(dir, path);
    mkdirSync(dirname(file), { recursive: true });
    const own = edits.filter((edit) => edit.path === path);
    writeFile(from, file, own);
  }
  return { name: skill.name, dir, root, linked: outer.map((to) => ({ to, from: join(dir, to) })) };
}

function writeFile(from: string, to: string, edits: FileEdit[]): void {
  const hunks = edits.flatMap((edit) => (edit.kind === "hunk" ? [edit.hunk] : []));
  const ending = edits.find((edit) => edit.kind === "endings")?.ending;
  if (hunks.length === 0 && ending === undefined) copyFileSync(from, to);
  else {
    const text = revertHunks(readFileSync(from, "utf8"), hunks);
    writeFileSync(to, ending === undefined ? text : text.replace(/\r?\n/g, ending));
  }
  chmodSync(to, edits.find((edit) => edit.kind === "mode")?.mode ?? statSync(from).mode);
}
