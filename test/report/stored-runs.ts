import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileDigests } from "../../src/evidence/digest.ts";
import { sealAttempt } from "../../src/evidence/manifest/seal.ts";
import { createRedactor } from "../../src/evidence/secrets/redaction.ts";
import type { CaseResult } from "../../src/model/results/case-result.ts";
import { createRun, type Run, writeResults } from "../../src/store/runs.ts";
import { parseCase } from "../../src/suite/cases/parse.ts";
import { scratchDir } from "../support/scratch.ts";
import { mixedCases, reportOf } from "./reports.ts";

const CASE = "id: any\nprompt: Write the notes.\nchecks:\n  - kind: file_exists\n    path: NOTES.md\n";
const SECRET = "not-a-real-secret";
const FIXTURES = { "commits.txt": "fix: cache\n", VERSION: "1.3.0\n", "draft.txt": "old\n", token: SECRET };

export const said = (text: string) => ({ type: "text", sessionID: "s", part: { text } });

export const called = (tool: string, input: object, output: string, exit = 0) => ({
  type: "tool_use",
  sessionID: "s",
  part: { tool, callID: "c", state: { status: "completed", input, output, metadata: { exit } } },
});

/** Seals an attempt that wrote `NOTES.md`, changed `VERSION` and deleted `draft.txt`, unless that is among `kept`. */
export async function sealInto(run: Run, notes: string, events: object[], kept = {}) {
  const parsed = parseCase(CASE, "any.yaml");
  if (!("definition" in parsed)) throw new Error("The case does not parse.");
  const transcript = join(scratchDir({ lines: events.map((event) => JSON.stringify(event)).join("\n") }), "lines");
  const dir = join(run.dir, "attempt");
  mkdirSync(dir);
  const { sha256 } = await sealAttempt({
    ...{ dir, runId: run.id, sample: 1, role: "sample", provenance: {} },
    definition: parsed.definition,
    redactor: createRedactor([SECRET]),
    evidence: {
      workdir: scratchDir({
        "commits.txt": FIXTURES["commits.txt"],
        VERSION: "1.4.0\n",
        "NOTES.md": notes,
        token: SECRET,
        ...kept,
      }),
      transcript: { status: "available", path: transcript },
      observation: { runner: "opencode", ending: "complete", initial_files: fileDigests(scratchDir(FIXTURES)) },
    },
  });
  return { path: "attempt/grading-manifest.json", sha256 };
}

/** A run of every kind of case. Its regression has evidence, and so has that case's baseline in an earlier run. */
export async function storeRuns(stateDir: string, events: object[] = [], keptOnBase = {}): Promise<Run> {
  const [earlier, run] = [createRun(stateDir), createRun(stateDir)];
  const start = [
    called("skill", { name: "notes" }, "# Notes"),
    called("read", { filePath: "/tmp/run/attempt/work/commits.txt" }, "fix: cache"),
  ];
  const baseEvents = [...start, said("All fixes are listed.")];
  const base = await sealInto(earlier, "# 1.4.0\n\n- Fixed the cache\n- Added export\n", baseEvents, keptOnBase);
  const now = await sealInto(run, "# 1.4.0\n\n- Added export\n", [
    ...start,
    called("bash", { command: "git log" }, "fatal: not a git repository", 128),
    ...events,
    said("I kept it short."),
  ]);
  const withEvidence = (result: CaseResult): CaseResult =>
    result.regression && result.baseline
      ? {
          ...result,
          grading_manifest: now,
          baseline: { ...result.baseline, evidence: { run_id: earlier.id, path: base.path } },
        }
      : result;
  writeResults(run.dir, reportOf(mixedCases().map(withEvidence), { run_id: run.id }));
  return run;
}
