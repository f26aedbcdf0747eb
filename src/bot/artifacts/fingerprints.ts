import { canonicalDigest } from "../../evidence/digest.ts";
import { caseName } from "../../model/case.ts";
import { type CaseResult, isKnownFailure } from "../../model/results/case-result.ts";
import type { GateChange } from "../../model/results/pull-request.ts";
import type { Report } from "../../model/results/report.ts";
import { pendingGateChanges } from "../../report/sections/gate-changes.ts";

/** 132 bits of a digest: short enough that a receipt holds thousands, too long to be matched on purpose. */
export function fingerprint(digest: string): string {
  return Buffer.from(digest, "hex").toString("base64url").slice(0, 22);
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
