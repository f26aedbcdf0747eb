import { caseName, type SuiteEntry } from "../model/case.ts";
import { Refusal } from "../model/problem.ts";
import { USAGE_EXIT_CODE } from "../model/status.ts";

/**
 * Shard `index` of `count`, from 1. Cases are dealt out in order of name, so that sizes differ by one at most,
 * a slow skill is spread over all shards, and the order in which they were found makes no difference.
 */
export function shardEntries<Entry extends SuiteEntry>(
  entries: readonly Entry[],
  index: number,
  count: number,
): Entry[] {
  if (!Number.isInteger(index) || !Number.isInteger(count) || index < 1 || index > count) {
    const fix = "Write I/N, with I from 1 to N.";
    throw new Refusal({ message: `There is no shard ${index}/${count}.`, fix }, USAGE_EXIT_CODE);
  }
  const names = entries.map(caseName).sort();
  const own = new Set(names.filter((_, position) => position % count === index - 1));
  return entries.filter((entry) => own.has(caseName(entry)));
}
