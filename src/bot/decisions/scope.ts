import { canonicalDigest } from "../../evidence/digest.ts";
import { needsReview } from "../../grading/checks.ts";
import { caseName } from "../../model/case.ts";
import { Refusal } from "../../model/problem.ts";
import { type CaseResult, isKnownFailure } from "../../model/results/case-result.ts";
import type { GateChange } from "../../model/results/pull-request.ts";
import type { Report } from "../../model/results/report.ts";
import { reasonOf } from "../../model/results/unmet-checks.ts";
import { clip } from "../../model/text.ts";
import { shortCommit } from "../../report/figures.ts";
import { pendingGateChanges } from "../../report/sections/gate-changes.ts";
import { fingerprint } from "../artifacts/artifacts.ts";
import type { CommentCommand } from "./parse.ts";
import type { DecisionScope, SeenCase } from "./replies.ts";

/** More would not fit in a comment. A larger decision holds for its commit alone. */
const MOST_COVERED = 2000;
const LONGEST_TEXT = 200;

/** Ties a command to what the reports of its commit showed. `reports` is undefined where there are no artifacts. */
export function scopeOf(command: CommentCommand, commit: string, reports: Report[] | undefined): DecisionScope {
  if (command.kind === "help") return { commit };
  if (!reports) return scopeOfCommitAlone(command, commit);
  if (reports.length === 0) {
    const fix = "Wait for its run to end. If its artifacts have expired, close and reopen the pull request.";
    throw new Refusal({ message: `There is no result for ${shortCommit(commit)} to decide on.`, fix });
  }
  switch (command.kind) {
    case "accept": {
      const changes = reports.flatMap((report) => report.change?.gate_changes ?? []);
      return cover(commit, gateChangeFingerprints(changes), "has no gate change to accept");
    }
    case "waive": {
      const blockers = reports.flatMap((report) => blockerFingerprints(report));
      return cover(commit, blockers, "has nothing to waive");
    }
    case "review": {
      const { name, found } = findCase(command.case, commit, reports);
      const seen = found.flatMap(({ result, report }) => toSeenCase(result, report));
      if (seen.length > 0) return { commit, case: name, seen };
      throw new Refusal({ message: `\`${name}\` has no evidence that awaits a review.` });
    }
    case "rerun": {
      const { name, found } = findCase(command.case, commit, reports);
      const results = found.map(({ result }) => result);
      const worst = results.find(({ passed }) => !passed) ?? results[0];
      const earlier = worst && { status: worst.status, reason: clip(reasonOf(worst), LONGEST_TEXT) };
      return { commit, case: name, earlier };
    }
    case "continue": {
      const left = reports.flatMap(({ shortfall }) => shortfall?.left_usd ?? []);
      return { commit, left_usd: left.length > 0 ? Math.max(...left) : undefined };
    }
    case "explain": {
      const { name, found } = findCase(command.case, commit, reports);
      if (found.some(({ result }) => result.status === "FAIL")) return { commit, case: name };
      throw new Refusal({ message: `\`${name}\` has not failed, so there is nothing to explain.` });
    }
  }
}

function scopeOfCommitAlone(command: CommentCommand, commit: string): DecisionScope {
  if (command.kind === "review") {
    const fix = "Record the review with `eval-harness review`, and commit it.";
    throw new Refusal({ message: "This server keeps no artifacts, so there is no evidence to review.", fix });
  }
  if (!("case" in command)) return { commit };
  if (command.case.includes("/")) return { commit, case: command.case };
  throw new Refusal({ message: "Name the case in full, as `skill/id`." });
}

function cover(commit: string, fingerprints: string[], lack: string): DecisionScope {
  const covers = [...new Set(fingerprints)];
  if (covers.length === 0) throw new Refusal({ message: `The result for ${shortCommit(commit)} ${lack}.` });
  return covers.length > MOST_COVERED ? { commit } : { commit, covers };
}

function findCase(given: string, commit: string, reports: Report[]) {
  const all = reports.flatMap((report) => report.cases.map((result) => ({ result, report })));
  const inFull = all.filter(({ result }) => caseName(result) === given);
  const found = inFull.length > 0 ? inFull : all.filter(({ result }) => result.case_id === given);
  const [name, other] = new Set(found.map(({ result }) => caseName(result)));
  if (name !== undefined && other === undefined) return { name, found };
  const message = name ? "Several skills have such a case." : `The result for ${shortCommit(commit)} has no such case.`;
  throw new Refusal({ message, fix: "Name it as the comment does, as `skill/id`." });
}

function toSeenCase(result: CaseResult, report: Report): SeenCase[] {
  const { inputs_sha, rubric_sha } = result.env_manifest;
  const isReviewable = result.checks.some((check) => needsReview(check) && check.status !== "UNAVAILABLE");
  if (!isReviewable || !inputs_sha || !rubric_sha) return [];
  return [{ inputs_sha, rubric_sha, run_id: report.run_id, manifest_sha256: result.grading_manifest?.sha256 }];
}

export function gateChangeFingerprints(changes: readonly GateChange[]): string[] {
  return changes.map((change) => fingerprint(change.digest));
}

/**
 * All that keeps a report from passing, each known by its content. A waiver covers these and nothing else, so a waiver
 * of "no key, not run" does not excuse the failure that a real run finds later. What has no inputs to be
 * known by, such as a malformed case, is known by `commit`.
 */
export function blockerFingerprints(report: Report, commit = report.change?.commit): string[] {
  const { cases, notices } = report;
  const errors = notices.filter(({ level }) => level === "error").map(({ message }) => [commit, message]);
  const unpassed = cases.filter(isBlocking).map((result) => {
    const { inputs_sha = commit, rubric_sha } = result.env_manifest;
    return [caseName(result), result.status, result.attempts.length > 0, inputs_sha, rubric_sha];
  });
  const pending = pendingGateChanges(report);
  return [
    ...[...errors, ...unpassed].map((each) => fingerprint(canonicalDigest(each))),
    ...gateChangeFingerprints(pending),
  ];
}

function isBlocking(result: CaseResult): boolean {
  return result.status !== "PASS" && !isKnownFailure(result);
}
