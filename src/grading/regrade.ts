import type { CaseDefinition, Check } from "../model/case.ts";
import type { GradingRecord } from "../model/evidence.ts";
import type { Finding } from "./check-kind.ts";
import { checkDigest, kindOf, namedFiles, needsJudge, needsReview, shellCommandOf } from "./checks.ts";
import { isOnRecord } from "./shell/unsafe-command.ts";

/** Whether sealed evidence can answer all of today's checks. If not, only a fresh attempt can. */
export function canRegrade({ checks }: CaseDefinition, record: GradingRecord | undefined): boolean {
  if (!record) return true;
  const inShell = checks.filter((check) => kindOf(check).reads(check.spec).includes("shell"));
  if (inShell.length > 0 && record.altered.includes("shell")) {
    const commands = inShell.map((check) => shellCommandOf(check, true) ?? "");
    if (!isOnRecord(commands, namedFiles(checks), record)) return false;
  }
  return checks.every((check) => checkDigest(check) in record.statuses || !readsAltered(check, record));
}

/** What a check finds on altered evidence stands only if it found the same on the original. */
export function reconcile(check: Check, finding: Finding, earlier: GradingRecord): Finding {
  if (!readsAltered(check, earlier)) return finding;
  const original = earlier.statuses[checkDigest(check)];
  if (original === finding.status) return finding;
  const then = original === undefined ? "" : `; on the original it was ${original}`;
  const hint = `what this check reads was redacted or left out when it was sealed${then}`;
  return { status: "UNAVAILABLE", expected: finding.expected, actual: "undecidable", hint };
}

function readsAltered(check: Check, { altered }: GradingRecord): boolean {
  // Redaction cannot change a sealed verdict.
  if (altered.length === 0 || needsJudge(check) || needsReview(check)) return false;
  const sources = ["checks", ...kindOf(check).reads(check.spec)];
  return sources.some((source) => altered.some((changed) => source === changed || source.startsWith(`${changed}/`)));
}
