import { join } from "node:path";
import { createEnvironmentReader } from "../evidence/inputs/environment.ts";
import { openManifest } from "../evidence/manifest/open.ts";
import { transcriptOf } from "../evidence/transcript/outline.ts";
import { inline } from "../grading/check-kind.ts";
import { needsReview } from "../grading/checks.ts";
import { summariseForReview } from "../grading/kinds/human-review.ts";
import { type Case, caseName } from "../model/case.ts";
import { type Evidence, newReview } from "../model/evidence.ts";
import type { Host } from "../model/host.ts";
import { describeProblem, Refusal, usageRefusal } from "../model/problem.ts";
import type { CaseResult } from "../model/results/case-result.ts";
import type { Settings } from "../model/settings.ts";
import { USAGE_EXIT_CODE } from "../model/status.ts";
import { caseFlags, timestamp } from "../model/text.ts";
import { terminalText } from "../report/markup/escape.ts";
import { appendEvent } from "../store/history.ts";
import { writeReview } from "../store/reviews.ts";
import { keepRun } from "../store/runs.ts";
import { displayPath } from "../system/files.ts";
import { tryGit } from "../system/git/git.ts";
import { textsIn } from "../system/json-values.ts";
import type { Answer } from "./answer.ts";
import { type CaseFlags, findRecordedCase, loadNamedCase } from "./named-case.ts";

export interface ReviewOptions extends CaseFlags {
  /** Left out, it is the newest run that holds the case. */
  run?: string;
  /** Left out, the evidence is only shown. */
  verdict?: "PASS" | "FAIL";
  reason?: string;
  reviewer?: string;
  score?: number;
}

const SHOWN = { calls: 100, files: 20, characters: 10_000 };

/** Shows a run's evidence for a case, or records a verdict on it. */
export async function review(settings: Settings, host: Host, options: ReviewOptions): Promise<Answer> {
  const { verdict, reason, score } = options;
  if (verdict === undefined && (reason ?? score ?? options.reviewer) !== undefined) {
    throw usageRefusal("Nothing is recorded without a verdict.", "Add --verdict=pass or --verdict=fail.");
  }
  const testCase = loadNamedCase(settings, options);
  const name = caseName(testCase);
  if (!testCase.checks.some(needsReview)) {
    const message = `${name} has no \`human_review\` check, so a review would decide nothing.`;
    throw new Refusal({ file: testCase.source.file, message, fix: "Add one." }, USAGE_EXIT_CODE);
  }
  const { runId, result, opened } = evidenceOf(settings, host, name, options.run);
  const { model_id: model = "", inputs_sha: seen } = result.env_manifest;
  const { inputs_sha, rubric_sha } = createEnvironmentReader(settings)(testCase, { model });
  const isCurrent = inputs_sha !== undefined && rubric_sha !== undefined && inputs_sha === seen;
  const stale = {
    message: `The skill, prompt or fixtures of ${name} have changed since run ${runId}, so a review would not hold.`,
    fix: `Run it again first: ${result.rerun}`,
  };
  const subject = { skill: testCase.skill.name, case_id: testCase.id, run_id: runId };

  if (verdict === undefined) {
    const command = `eval-harness review ${caseFlags(subject)} --run=${runId}`;
    const choices = `To approve it:\n  ${command} --verdict=pass\nTo reject it:\n  ${command} --verdict=fail`;
    const next = isCurrent ? choices : describeProblem(stale);
    const shown = evidenceToReview(testCase, result, opened.evidence);
    const document = { ...subject, status: result.status, reviewable: isCurrent, ...shown };
    const text = `${name} is ${result.status} in run ${runId}.\n\n${describeEvidence(shown)}\n\n${next}`;
    return { document, preface: () => terminalText(text) };
  }
  if (!isCurrent) throw new Refusal(stale);

  const reviewer = await reviewerOf(options, settings.root, host);
  const record = newReview({
    verdict,
    reviewer,
    timestamp: timestamp(),
    score,
    rationale: reason,
    inputs_sha,
    rubric_sha,
    evidence: { run_id: runId, manifest_sha256: opened.sha256 },
  });
  keepRun(settings.stateDir, runId);
  appendEvent(settings.stateDir, { event: "review", ...subject, inputs_sha, rubric_sha, verdict, reviewer });
  const file = displayPath(settings.root, writeReview(testCase.skill, testCase.id, record));
  const text = `Recorded ${verdict} for ${name} in ${file}. Commit it; it holds until the case's inputs or checks change.`;
  return { document: { ...subject, file, review: record }, preface: () => terminalText(text) };
}

function evidenceOf(settings: Settings, host: Host, name: string, run: string | undefined) {
  const { runId, dir, result } = findRecordedCase(settings, host, name, run);
  const link = result.grading_manifest;
  const fix = `Run it again: ${result.rerun}`;
  const opened = link ? openManifest(join(dir, link.path)) : undefined;
  if (!opened || opened.manifest.attempt?.fault) {
    throw new Refusal({ message: `${name} has no finished attempt in run ${runId}.`, fix });
  }
  if (opened.sha256 !== link?.sha256) {
    throw new Refusal({ message: `The evidence of ${name} is not what run ${runId} recorded.`, fix });
  }
  return { runId, result, opened };
}

async function reviewerOf({ reviewer }: ReviewOptions, root: string, host: Host): Promise<string> {
  const name = reviewer ?? (await tryGit(root, ["config", "user.name"], host)).stdout.toString();
  if (name.trim() !== "") return name.trim();
  throw usageRefusal("A review names its reviewer.", "Add --reviewer=NAME, or set Git's user.name.");
}

/** What a reviewer needs to decide. */
function evidenceToReview(testCase: Case, result: CaseResult, evidence: Evidence) {
  const { answer, files, more } = summariseForReview(evidence, SHOWN);
  return {
    rubrics: testCase.checks.filter(needsReview).map(({ label }) => label),
    prompt: testCase.prompt,
    transcript: evidence.transcript,
    tool_calls: callsOf(evidence),
    final_message: evidence.transcript.status === "available" ? answer : null,
    workdir: evidence.workdir,
    files,
    more_files: more,
    checks: result.checks.map((check) => ({ status: check.status, label: check.label ?? check.failed_check_id })),
  };
}

function callsOf(evidence: Evidence): string[] {
  const outline = transcriptOf(evidence);
  if (evidence.transcript.status === "unavailable" || "unavailable" in outline) return [];
  const calls: string[] = [];
  for (const entry of outline.entries()) {
    if (entry.type !== "tool_call") continue;
    if (calls.length === SHOWN.calls) return [...calls, `(the rest is in ${evidence.transcript.path})`];
    const { tool, input } = entry.call;
    calls.push(`${entry.subagent ? "(subagent) " : ""}${tool}: ${inline(textsIn(input).join(" "))}`);
  }
  return calls;
}

/** All that the agent wrote is indented, so that it cannot pose as a heading. */
function describeEvidence(shown: ReturnType<typeof evidenceToReview>): string {
  const { transcript, more_files } = shown;
  const noMessage = transcript.status === "unavailable" ? `(no transcript: ${transcript.reason})` : "(none)";
  const sections: [string, string][] = [
    ["To review", shown.rubrics.join("\n")],
    ["Prompt", shown.prompt],
    ["Tool calls", shown.tool_calls.join("\n")],
    ["Final message", shown.final_message || noMessage],
    ...shown.files.map(({ path, text }): [string, string] => [`File ${inline(path, 300)}`, text || "(empty)"]),
    ["More files", more_files > 0 ? `${more_files} more are in ${shown.workdir}` : ""],
    ["Checks", shown.checks.map(({ status, label }) => `${status} ${label}`).join("\n")],
  ];
  const filled = sections.filter(([, body]) => body !== "");
  const indented = (body: string) => `  ${body.trimEnd().replace(/\r?\n/g, "\n  ")}`;
  return filled.map(([title, body]) => `${title}\n${indented(body)}`).join("\n\n");
}
