import type { TranscriptOutline } from "../evidence/transcript/outline.ts";
import { textsIn } from "../system/json-values.ts";
import { quoted } from "./check-kind.ts";
import { compilePattern, timeLimitFor } from "./text/pattern.ts";
import type { TalliedCall } from "./trajectory-tally.ts";

export function describeStep({ step, names: [tool = ""], input, gist }: TalliedCall): string {
  const shown = gist ?? (input === undefined ? undefined : JSON.stringify(input));
  return `${quoted(tool)} at step ${step}${shown === undefined ? "" : ` (${quoted(shown)})`}`;
}

/** Files written for another agent say `Bash` for `bash`. */
export function callsOfTool(tool: string, calls: TalliedCall[]): TalliedCall[] {
  return calls.filter(({ names }) => names.some((name) => name.toLowerCase() === tool.toLowerCase()));
}

/** Each expected call must come after the one before it. Other calls may stand between them. */
export async function orderBreaches(expected: { tool: string; matches?: string }[], calls: TalliedCall[]) {
  let last: { call: TalliedCall; at: number } | undefined;
  for (const { tool, matches } of expected) {
    const find = matches === undefined ? () => 0 : await compilePattern(matches);
    const hits = timeLimitFor(matches ?? "")(() =>
      callsOfTool(tool, calls)
        .map((call) => ({ call, at: find(textsIn(call.input).join("\n")) }))
        .filter(({ at }) => at >= 0),
    );
    const { call: before, at: from = 0 } = last ?? {};
    // In `npm test && git commit`, one call does two things in order.
    last = hits.find(
      ({ call, at }) => !call.refused && (call === before ? at > from : call.step > (before?.step ?? 0)),
    );
    if (last) continue;
    const wanted = `no ${quoted(tool)} call${matches === undefined ? "" : ` that matches ${quoted(matches)}`}`;
    const other = hits.findLast(({ call, at }) => call !== before || at < from)?.call;
    const instead = other ? `; ${describeStep(other)} ${other.refused ? "failed" : "came too early"}` : "";
    return [`made ${wanted}${before ? ` after ${describeStep(before)}` : ""}${instead}`];
  }
  return [];
}

/** The last call that the agent was not allowed to make, which is the likely cause of an empty reply. */
export function lastDenial(transcript: TranscriptOutline): string | undefined {
  const steps = new Map<string, number>();
  let [step, denial]: [number, string?] = [0];
  for (const entry of transcript.entries()) {
    if (entry.type === "tool_call") steps.set(entry.call.id, ++step);
    if (entry.type !== "tool_result") continue;
    const { id, tool, askedFor, input, gist } = entry.call;
    const rule = entry.deniedBy ?? (askedFor && `the tool not being on offer, as under \`${askedFor}: deny\``);
    const call = { step: steps.get(id) ?? step, names: [askedFor ?? tool], input: askedFor ? undefined : input, gist };
    if (rule) denial = `${describeStep(call)} was stopped by ${rule}`;
  }
  return denial;
}
