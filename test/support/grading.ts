import { join } from "node:path";
import { type Sealing, sealAttempt } from "../../src/evidence/manifest/seal.ts";
import { createRedactor } from "../../src/evidence/secrets/redaction.ts";
import type { GradingServices } from "../../src/grading/check-kind.ts";
import { gradeAttempt } from "../../src/grading/grader.ts";
import type { Judge, JudgeRequest } from "../../src/model/agent.ts";
import type { Evidence, Observation } from "../../src/model/evidence.ts";
import type { Host } from "../../src/model/host.ts";
import type { CheckResult } from "../../src/model/results/check-result.ts";
import { parseCase } from "../../src/suite/cases/parse.ts";
import { scratchDir } from "./scratch.ts";

export const signal = new AbortController().signal;

export function hostAt(cwd: string, env: Record<string, string> = {}): Host {
  return { cwd, env, signal, notify: () => {} };
}

export function caseWith(checks: object[], fields: object = {}) {
  const parsed = parseCase(JSON.stringify({ id: "sample", prompt: "Do the work.", ...fields, checks }), "sample.yaml");
  if ("problems" in parsed) throw new Error(JSON.stringify(parsed.problems));
  return parsed.definition;
}

export const says = (text: string) => ({ type: "text", part: { type: "text", text } });
export const ends = (reason = "stop") => ({ type: "step_finish", part: { type: "step-finish", reason } });
export const calls = (tool: string, input: object, state: object = {}) => ({
  type: "tool_use",
  part: { type: "tool", tool, state: { status: "completed", input, output: "", ...state } },
});
export const runs = (command: string, exit = 0) => calls("bash", { command }, { metadata: { exit } });
export const bySubagent = (event: object) => ({ ...event, sessionID: "ses_child", parentSessionID: "ses_root" });

/** Events as `opencode run --format json` prints them. */
export function transcriptOf(events: any[]) {
  const numbered = events.map((event, index) => ({ ...event, part: { ...event.part, callID: `call_${index}` } }));
  return numbered.map((event) => `${JSON.stringify({ sessionID: "ses_root", ...event })}\n`).join("");
}

export const OBSERVED: Observation = { runner: "opencode", ending: "complete", initial_files: {} };

export interface Scene {
  files?: Record<string, string | Uint8Array>;
  /** Null for none. */
  transcript?: string | object[] | null;
  observation?: Observation;
}

export function evidenceOf({ files, transcript = [says("Done."), ends()], observation }: Scene = {}): Evidence {
  const workdir = scratchDir(files);
  if (transcript === null) return { workdir, observation, transcript: { status: "unavailable", reason: "lost" } };
  const text = typeof transcript === "string" ? transcript : transcriptOf(transcript);
  const path = join(scratchDir({ "transcript.jsonl": text }), "transcript.jsonl");
  return { workdir, observation, transcript: { status: "available", path } };
}

/** The result of one check, beside one that passes whenever there is a workdir. */
export async function resultOf(check: object, scene: Scene = {}, services: Partial<GradingServices> = {}) {
  const evidence = evidenceOf({ ...scene, files: { ".present": "", ...scene.files } });
  const definition = caseWith([check, { kind: "file_exists", path: ".present", dimension: "other" }]);
  const { grade } = await gradeAttempt(definition, evidence, { signal, ...services });
  return grade.checks[0] as CheckResult & Record<string, any>;
}

/** A judge that gives these replies in turn, the last one for ever. A number is an HTTP status. Each costs a cent. */
export function judgeSaying(...replies: (string | number)[]) {
  const requests: JudgeRequest[] = [];
  const usage = {
    tokens: { status: "measured", input_tokens: 100, output_tokens: 10 },
    cost: { status: "measured", usd: 0.01 },
  } as const;
  const call: Judge = async (request) => {
    const reply = replies[Math.min(requests.length, replies.length - 1)] ?? "";
    requests.push(request);
    return typeof reply === "number"
      ? { status: "failed", fault: { kind: "provider", message: `HTTP ${reply}` }, usage }
      : { status: "answered", text: reply, usage };
  };
  return { call, model: "test/judge", requests };
}

type SealOptions = Partial<Sealing> & { secrets?: string[]; services?: Partial<GradingServices> };

/** Grades and seals an attempt as a run does. */
export async function sealed(definition: Sealing["definition"], evidence: Evidence, options: SealOptions = {}) {
  const { grade, record } = await gradeAttempt(definition, evidence, { signal, ...options.services });
  const dir = options.dir ?? scratchDir();
  const facts = { runId: "run-1", skill: "notes", sample: 1, role: "sample", provenance: { by: "test" } } as const;
  const redactor = createRedactor(options.secrets ?? []);
  const environment = { model_id: "test/model" };
  await sealAttempt({ ...facts, environment, definition, evidence, grade, record, redactor, ...options, dir });
  return { dir, grade, manifest: join(dir, "grading-manifest.json") };
}
