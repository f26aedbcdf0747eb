import { join } from "node:path";
import { stringify } from "yaml";
import { sealEvidence } from "../../src/commands/seal.ts";
import { atLeast, atMost, megabytes, type Section, seconds, times } from "../table.ts";
import { CLI, medianOf, plainEnvironment, scratch, timeProcess, writeAll } from "./measure.ts";
import { timePromptfoo } from "./promptfoo.ts";
import { words } from "./workload.ts";

const WANTED = ["Summary:", "Next steps:"];
const UNWANTED = "Traceback";

/** About 1 KB each. */
export function generateOutputs(count: number): string[] {
  return Array.from({ length: count }, () => WANTED.map((heading) => `${heading} ${words(78)}\n`).join(""));
}

/** A folder with a manifest for each output. Each has a case file of its own. */
export async function sealOutputs(outputs: readonly string[]): Promise<string> {
  const top = scratch();
  const checks = [
    ...WANTED.map((value) => ({ kind: "output_contains", value })),
    { kind: "output_not_contains", value: UNWANTED },
  ];
  for (const [index, output] of outputs.entries()) {
    const cwd = join(top, `output-${index}`);
    writeAll(cwd, {
      "case.yaml": stringify({ id: `output-${index}`, checks }),
      "output.txt": output,
      "workdir/.keep": "",
    });
    const host = { cwd, env: {}, signal: new AbortController().signal, notify: () => undefined };
    await sealEvidence({ case: "case.yaml", workdir: "workdir", transcript: "output.txt" }, host);
  }
  return top;
}

function promptfooProject(outputs: readonly string[]): string {
  const assert = [...WANTED.map((value) => ({ type: "contains", value })), { type: "not-contains", value: UNWANTED }];
  const tests = outputs.map((output) => ({ vars: { output } }));
  const config = { prompts: ["{{output}}"], providers: ["echo"], defaultTest: { assert }, tests };
  return scratch({ "promptfooconfig.json": JSON.stringify(config) });
}

function timeGrade(cwd: string, manifest: string, env: Record<string, string>, memory = false) {
  return timeProcess([process.execPath, CLI, "grade", `--manifest=${manifest}`, "--strict"], { cwd, env, memory });
}

export const gradingSpeed: Section = {
  title: "Grading recorded outputs (1 KB, three text checks)",
  async *run() {
    const env = plainEnvironment();
    const one = generateOutputs(1);
    const [sealed, project] = [await sealOutputs(one), promptfooProject(one)];
    const ours = await medianOf(9, () => timeGrade(sealed, "output-0/grading-manifest.json", env));
    const peer = await medianOf(5, () => timePromptfoo(project));
    yield {
      measure: "One output",
      ours: `${seconds(ours)}, ${times(peer / ours)}`,
      beside: `promptfoo: ${seconds(peer)}`,
      target: atLeast(peer / ours, 10, times),
    };

    const many = generateOutputs(10_000);
    const mine = await timeGrade(await sealOutputs(many), ".", env, true);
    const theirs = await timePromptfoo(promptfooProject(many));
    yield {
      measure: "10,000 outputs, time",
      ours: `${seconds(mine.ms)}, ${times(theirs.ms / mine.ms)}`,
      beside: `promptfoo: ${seconds(theirs.ms)}`,
      target: atLeast(theirs.ms / mine.ms, 4, times),
    };
    yield {
      measure: "10,000 outputs, peak memory",
      ours: megabytes(mine.peakBytes),
      beside: `promptfoo: ${megabytes(theirs.peakBytes)}`,
      target: atMost(mine.peakBytes, theirs.peakBytes / 4, megabytes),
    };
  },
};
