import { join } from "node:path";
import { fileDigest } from "../../evidence/digest.ts";
import type { Skill } from "../../model/case.ts";
import type { Baseline, BaselineLookup } from "../../model/results/baseline.ts";
import { counted, shortCommit } from "../../report/figures.ts";
import { findBaseline } from "../../store/baselines.ts";
import { runsDir } from "../../store/runs.ts";
import { namesIn } from "../../suite/skills/folders.ts";
import { resolveConfined } from "../../system/confined-path.ts";
import { statOf } from "../../system/paths.ts";
import type { JobContext } from "../job/context.ts";
import type { SnapshotLookup } from "../snapshot/store.ts";

// A case's baseline is the first that is found of: the committed record, the snapshot, and a run of the base commit.

export function committedBaseline(skill: Skill | undefined, id: string): BaselineLookup | undefined {
  const lookup = skill && findBaseline(skill, id);
  return lookup?.status === "absent" ? undefined : lookup;
}

export function snapshotBaseline(context: JobContext, name: string, lookup: SnapshotLookup): BaselineLookup {
  const { snapshot, since = [] } = lookup;
  const passed = snapshot?.cases[name]?.passed;
  if (!passed) return { status: "absent" };
  const age = since.length > 0 ? `, ${counted(since.length, "commit")} behind` : "";
  const description = `the snapshot of \`${context.run.defaultBranch}\` at \`${shortCommit(snapshot.commit ?? passed.commit)}\`${age}`;
  const baseline = withRestoredEvidence(context, passed.baseline);
  return { status: "found", baseline, source: { kind: "snapshot", description } };
}

/** Points a baseline at the restored artifact that holds its attempt, so that the HTML report can show the base. */
function withRestoredEvidence({ stateDir }: JobContext, baseline: Baseline): Baseline {
  const { path, sha256 } = baseline.grading_manifest ?? {};
  const folder = namesIn(runsDir(stateDir)).find((name) => {
    const manifest = path === undefined ? undefined : resolveConfined(join(runsDir(stateDir), name), path);
    return manifest?.status === "found" && statOf(manifest.path)?.isFile() && fileDigest(manifest.path) === sha256;
  });
  return folder === undefined ? baseline : { ...baseline, source_run_id: folder };
}
