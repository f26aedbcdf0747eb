import { join } from "node:path";
import { isMalformed } from "../model/case.ts";
import { unlessRefused } from "../model/problem.ts";
import { readText, statOf } from "../system/files.ts";
import { memoize } from "../system/memo.ts";
import type { Job } from "./jobs.ts";

const wordsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu));

/**
 * The order in which a budget should take cases: those that have been red, then new and edited ones, then those whose
 * text has the most to do with the edited lines of their skill. A case that fails anyway comes last.
 */
export function likeliestToBreakFirst(jobs: readonly Job[]): Job[] {
  const editedWords = memoize(readEditedWords, ({ head, base }) => `${head}\0${base}`);
  const shared = jobs.map(({ entry, base }) => {
    if (isMalformed(entry) || !base) return [];
    const edited = editedWords({ head: entry.skill.dir, base: base.entry.skill.dir });
    return [...wordsOf(entry.text)].filter((word) => edited.has(word));
  });
  const casesWith = new Map<string, number>();
  for (const word of shared.flat()) casesWith.set(word, (casesWith.get(word) ?? 0) + 1);

  const ranked = jobs.map((job, index) => ({
    job,
    rank: rankOf(job),
    // A word that every case has tells nothing.
    likeness: (shared[index] ?? []).reduce((sum, word) => sum + Math.log(jobs.length / (casesWith.get(word) ?? 1)), 0),
  }));
  return ranked.sort((a, b) => a.rank - b.rank || b.likeness - a.likeness).map(({ job }) => job);
}

function rankOf({ entry, base, baseline, wasRed }: Job): number {
  if (isMalformed(entry) || wasRed) return 0;
  if (entry.knownFailure !== undefined) return 3;
  return (base ? base.entry.text !== entry.text : baseline?.status !== "found") ? 1 : 2;
}

function readEditedWords({ head, base }: { head: string; base: string }): Set<string> {
  const linesIn = (dir: string) => {
    const file = join(dir, "SKILL.md");
    return new Set(statOf(file)?.isFile() ? unlessRefused(() => readText(file).split("\n")) : []);
  };
  const [now, before] = [linesIn(head), linesIn(base)];
  return wordsOf([...now, ...before].filter((line) => now.has(line) !== before.has(line)).join("\n"));
}
