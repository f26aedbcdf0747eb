export interface Row {
  measure: string;
  ours: string;
  beside?: string;
  /** Left out where a figure has no target. */
  target?: { text: string; met: boolean };
}

export interface Section {
  title: string;
  run(): AsyncGenerator<Row>;
}

export const percent = (share: number) => `${(100 * share).toFixed(2)}%`;
export const seconds = (ms: number) => `${(ms / 1000).toFixed(ms < 10_000 ? 3 : 1)} s`;
export const megabytes = (bytes: number) => `${Math.round(bytes / 2 ** 20)} MB`;
export const times = (ratio: number) => `${ratio.toFixed(2)}x`;

export function atMost(value: number, limit: number, format: (value: number) => string): Row["target"] {
  return { text: `≤ ${format(limit)}`, met: value <= limit };
}

export function atLeast(value: number, limit: number, format: (value: number) => string): Row["target"] {
  return { text: `≥ ${format(limit)}`, met: value >= limit };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** Prints a section as a Markdown table, a row at a time, and says whether it met its targets. */
export async function printSection({ title, run }: Section): Promise<boolean> {
  console.log(`\n### ${title}\n\n| Measure | Ours | Beside it | Target |\n|---|---|---|---|`);
  let met = true;
  for await (const { measure, ours, beside = "", target } of run()) {
    const verdict = target ? `${target.text}: ${target.met ? "met" : "**missed**"}` : "";
    console.log(`| ${measure} | ${ours} | ${beside} | ${verdict} |`);
    met &&= target?.met ?? true;
  }
  return met;
}
