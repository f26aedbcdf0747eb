import { caseName } from "../../model/case.ts";
import { sumOf } from "../../model/collections.ts";
import { newReview, type Review, stillHolds } from "../../model/evidence.ts";
import type { CaseResult } from "../../model/results/case-result.ts";
import type { Decision, GateChange } from "../../model/results/pull-request.ts";
import type { Report } from "../../model/results/report.ts";
import { fingerprint } from "../artifacts/artifacts.ts";
import type { JobContext } from "../job/context.ts";
import type { VerifiedCommand } from "./read.ts";
import { blockerFingerprints, gateChangeFingerprints } from "./scope.ts";

// What verified commands mean for a run. Each holds while what it covered is unchanged, whatever the commit.

export function ofKind(commands: readonly VerifiedCommand[], kind: Decision["kind"], name?: string): VerifiedCommand[] {
  return commands.filter(({ decision }) => decision.kind === kind && (name === undefined || decision.case === name));
}

export function markAccepted(changes: readonly GateChange[], commands: readonly VerifiedCommand[]): GateChange[] {
  const acceptances = ofKind(commands, "accept").map((verified) => ({
    by: verified.decision.by,
    covers: coverOf(verified),
  }));
  return changes.map((change) => {
    const changed = fingerprint(change.digest);
    return { ...change, accepted_by: change.accepted_by ?? acceptances.find(({ covers }) => covers(changed))?.by };
  });
}

/**
 * What a run of a pull request may spend. The run that `continue` starts gets what was granted and what was left, so
 * that the two runs keep within the extended budget. Each later run gets the whole of that.
 */
export function extendedBudget({ inputs, run }: JobContext, commands: readonly VerifiedCommand[]): number {
  const granted = (some: readonly VerifiedCommand[]) => sumOf(some, ({ decision }) => decision.usd ?? 0);
  const whole = inputs.budgetUsd + granted(commands);
  const last = commands.at(-1);
  if (!run.pull || !last?.isCurrent || last.scope.left_usd === undefined) return whole;
  const ofComment = commands.filter(({ decision }) => decision.url === last.decision.url);
  // A fork's run can say anything of what was left.
  return Math.min(whole, last.scope.left_usd + granted(ofComment));
}

/** Newest first. */
export function reviewsOf(commands: readonly VerifiedCommand[], name: string): Review[] {
  return ofKind(commands, "review", name)
    .reverse()
    .flatMap(({ command, scope, decision, givenAt }) =>
      (scope.seen ?? []).map(({ inputs_sha, rubric_sha, run_id, manifest_sha256 }) =>
        newReview({
          verdict: command.kind === "review" ? command.verdict : "FAIL",
          reviewer: decision.by,
          timestamp: givenAt,
          rationale: decision.reason,
          inputs_sha,
          rubric_sha,
          evidence: { run_id, manifest_sha256, commit: scope.commit },
        }),
      ),
    );
}

export function withEarlierResults(result: CaseResult, commands: readonly VerifiedCommand[]): CaseResult {
  const replaced = ofKind(commands, "rerun", caseName(result)).flatMap(({ scope }) => scope.earlier ?? []);
  return replaced.length === 0 ? result : { ...result, earlier: [...replaced, ...(result.earlier ?? [])] };
}

/** The decisions that bear on a report. Waivers are among them only if nothing else keeps it from passing. */
export function decisionsInForce(report: Report, commands: readonly VerifiedCommand[]): Decision[] {
  const results = new Map(report.cases.map((result) => [caseName(result), result]));
  const changes = gateChangeFingerprints(report.change?.gate_changes ?? []);
  const waivers = new Set(waiversOf(report, commands));
  const holds = (verified: VerifiedCommand) => {
    const result = results.get(verified.decision.case ?? "");
    switch (verified.decision.kind) {
      case "accept":
        return changes.some(coverOf(verified));
      case "waive":
        return waivers.has(verified);
      case "review":
        return result && verified.scope.seen?.some((seen) => stillHolds(seen, result.env_manifest));
      case "rerun":
        return result !== undefined;
      case "continue":
        return true;
      case "explain":
        return result !== undefined && verified.isCurrent;
    }
  };
  return commands.filter(holds).map(({ decision }) => decision);
}

function waiversOf(report: Report, commands: readonly VerifiedCommand[]): VerifiedCommand[] {
  if (report.exit_code === 0 || report.state !== "finished") return [];
  const waivers = ofKind(commands, "waive")
    // One that knows only its commit cannot tell a later run's findings from those that were seen.
    .filter(({ scope }) => scope.covers !== undefined || scope.commit === report.change?.commit)
    .map((verified) => {
      // The merge queue and the default branch have a commit of their own, which stands for the pull request's.
      const blockers = blockerFingerprints(report, verified.isCurrent ? verified.scope.commit : undefined);
      return { verified, covered: blockers.map(coverOf(verified)) };
    })
    .filter(({ covered }) => covered.includes(true));
  const isWhole = waivers[0]?.covered.every((_, index) => waivers.some(({ covered }) => covered[index]));
  return isWhole ? waivers.map(({ verified }) => verified) : [];
}

function coverOf({ scope, isCurrent }: VerifiedCommand): (digest: string) => boolean {
  const covered = scope.covers && new Set(scope.covers);
  return (digest) => covered?.has(digest) ?? isCurrent;
}
