import { join, resolve } from "node:path";
import { gradeManifests } from "../../commands/grade/grade.ts";
import { baselinedTests } from "../../commands/grade/vitest/report.ts";
import { caseChanges, evidenceChanges, type GateCase, type KnownCase } from "../../compare/gate-changes.ts";
import { fileDigest } from "../../evidence/digest.ts";
import { downloadArtifact } from "../../github/artifact-transfer.ts";
import { listOwnArtifacts } from "../../github/artifacts.ts";
import { caseName } from "../../model/case.ts";
import { Refusal } from "../../model/problem.ts";
import type { CaseOutcome } from "../../model/results/case-result.ts";
import type { GateChange } from "../../model/results/pull-request.ts";
import { newFolder } from "../artifacts/artifacts.ts";
import { acceptedChanges, isPending } from "../change/hold-back.ts";
import { type Revisions, withRevisions } from "../change/revisions.ts";
import type { JobContext, JobOutcome } from "../job/context.ts";
import { gateOf } from "../job/settings.ts";
import { changeOf, publish, unpublishedReportOf } from "../publish/publish.ts";
import { committedBaseline, snapshotBaseline } from "../reuse/jobs.ts";
import type { SnapshotCase } from "../snapshot/snapshot.ts";
import { noteUnprovenFailures, publishSnapshot } from "../snapshot/store.ts";

/** Grades evidence that an earlier step or job produced. It calls no model. */
export function grade(context: JobContext): Promise<JobOutcome> {
  return withRevisions(context, async (revisions) => {
    const { head, base } = revisions;
    const { settings } = head;
    const { root } = settings;
    const trusted = context.run.isProposal ? base : undefined;
    const [paths, lookup] = await Promise.all([findEvidence(context), revisions.snapshot()]);
    const ofTests = await acceptedChanges(context, trusted ? caseChanges(testsIn(trusted.dir), testsIn(root)) : []);

    const baselineOf = (outcome: CaseOutcome) => {
      const committed = committedBaseline(skillWithRecords(context, revisions, outcome), outcome.case_id);
      return committed ?? snapshotBaseline(context, caseName(outcome), lookup);
    };
    const baselineRoot = ofTests.some((change) => isPending(context, change)) ? trusted?.dir : root;
    const options = { settings, gate: gateOf(context), trigger: context.run.event, root, baselineRoot, baselineOf };
    const { cases, state, notices, duration_ms } = await gradeManifests(paths, options, context.host);

    noteUnprovenFailures(context, lookup, cases);
    if (trusted && lookup.obstacle === "outage") {
      const risk = "Without the snapshot, a case that the evidence leaves out would be missed.";
      context.note("error", `${risk} Run the job again.`);
    }

    const known = Object.entries(lookup.snapshot?.cases ?? {});
    // The repository's own cases have been compared as files, and a producer may leave out those that did not change.
    const inSuite = head.suite.entries.map(caseName);
    const accounted = new Set([...inSuite, ...[...head.gateChanges, ...ofTests].map(({ subject }) => subject)]);
    const expected = known
      .filter(([name]) => !accounted.has(name))
      .map(([name, seen]) => [name, toKnownCase(seen)] as const);
    const weakened = trusted ? evidenceChanges(new Map(expected), cases) : [];
    const changes: GateChange[] = [...head.gateChanges, ...ofTests, ...(await acceptedChanges(context, weakened))];
    const change = changeOf(context, { base_commit: base?.commit, gate_changes: changes });
    const unpublished = unpublishedReportOf(context, { state, notices, duration_ms, change }, cases);

    if (context.run.isOnDefaultBranch) {
      // A case that is gone is forgotten, unless a broken producer may be why.
      const suite =
        unpublished.report.verdict === "ERROR" ? known.map(([name]) => name) : [...inSuite, ...cases.map(caseName)];
      await publishSnapshot(context, lookup, unpublished.report, { suite, complete: true, reviews: {} });
    }
    return publish(context, unpublished);
  });
}

async function findEvidence(context: JobContext): Promise<string[]> {
  const { manifest: manifests, artifact: name } = context.inputs;
  if (name === undefined) {
    if (manifests.length > 0) return manifests;
    throw new Refusal({ message: "`command: grade` has nothing to grade.", fix: "Give `manifest` or `artifact`." });
  }
  const artifact = (await listOwnArtifacts(context.github)).find((each) => each.name === name);
  if (!artifact) {
    const fix = "Upload it in a job that this one needs.";
    throw new Refusal({ message: `This run has no artifact \`${name}\`.`, fix });
  }
  const dir = newFolder(context);
  await downloadArtifact(context.github, artifact, dir);
  return manifests.length > 0 ? manifests.map((path) => resolve(dir, path)) : [dir];
}

/** An outside producer's case need not be in the suite, so the base's record counts unless a change to it is in force. */
function skillWithRecords(context: JobContext, { head, base }: Revisions, outcome: CaseOutcome) {
  const isReplaced = head.gateChanges.some(
    (change) =>
      change.kind === "baseline_changed" && change.subject === caseName(outcome) && !isPending(context, change),
  );
  const revision = base && context.run.isProposal && !isReplaced ? base : head;
  return revision.suite.skills.find(({ name }) => name === outcome.skill);
}

function toKnownCase({ latest, passed }: SnapshotCase): KnownCase {
  return { passes: latest.status === "PASS", checks: passed?.baseline.checks ?? [] };
}

function testsIn(root: string): Map<string, GateCase> {
  return new Map(
    baselinedTests(root).map(({ suite, id, file }) => {
      const baseline = { file, digest: fileDigest(join(root, file)), isLenient: () => false };
      return [`${suite}/${id}`, { file, fields: {}, checks: [], extendsOpenCode: false, baseline }];
    }),
  );
}
