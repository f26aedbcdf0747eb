import { join } from "node:path";
import { isMalformed } from "../model/case.ts";
import { groupBy, sumOf } from "../model/collections.ts";
import { unlessRefused } from "../model/problem.ts";
import { readTextIfAny } from "../system/files.ts";
import { memoize } from "../system/memo.ts";
import type { Job } from "./jobs.ts";

const wordsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu));

/**
 * The order in which a budget should take cases: those that have been red, then new and edited ones, then those whose
 * text has the most to do with the edited lines of their skill. A case that fails anyway comes last.
 */
export function likeliestToBreakFirst(jobs: readonly Job[]): Job[] {
  const editedWords = memoize(readEditedWords, ({ head, base }) => `${head}\0${base}`);
  const sharedWords = memoize(({ entry, base }: Job) => {
    if (isMalformed(entry) || !base) return [];
    const edited = editedWords({ head: entry.skill.dir, base: base.entry.skill.dir });
    return [...wordsOf(entry.text)].filter((word) => edited.has(word));
  });
  const jobsWith = groupBy(jobs, sharedWords);
  // A word that every case has tells nothing.
  const rarityOf = (word: string) => Math.log(jobs.length / (jobsWith.get(word)?.length ?? 1));
  const ranked = jobs.map((job) => ({ job, rank: rankOf(job), likeness: sumOf(sharedWords(job), rarityOf) }));
  return ranked.sort((a, b) => a.rank - b.rank || b.likeness - a.likeness).map(({ job }) => job);
}

function rankOf({ entry, base, baseline, wasRed }: Job): number {
  if (isMalformed(entry) || wasRed) return 0;
  if (entry.knownFailure !== undefined) return 3;
  return (base ? base.entry.text !== entry.text : baseline?.status !== "found") ? 1 : 2;
}

function readEditedWords({ head, base }: { head: string; base: string }): Set<string> {
  const linesIn = (dir: string) => new Set(unlessRefused(() => readTextIfAny(join(dir, "SKILL.md")).split("\n")));
  const [now, before] = [linesIn(head), linesIn(base)];
  return wordsOf([...now, ...before].filter((line) => now.has(line) !== before.has(line)).join("\n"));
}
