import { resolve } from "node:path";
import * as z from "zod";
import type { GateCase } from "../../compare/gate-changes.ts";
import { canonicalDigest, sha256 } from "../../evidence/digest.ts";
import { listRunArtifacts } from "../../github/artifacts.ts";
import { listMessagesAhead } from "../../github/commits.ts";
import type { Pull } from "../../github/pull-requests.ts";
import { getRun, isTrustedRun } from "../../github/workflow-runs.ts";
import { Refusal } from "../../model/problem.ts";
import { counted } from "../../report/figures.ts";
import { readText } from "../../system/files.ts";
import { downloadDocuments, keepArtifact, ownArtifacts, readDocument, writeDocuments } from "../artifacts/artifacts.ts";
import { readDecisions } from "../decisions/read.ts";
import { type JobContext, tolerate } from "../job/context.ts";

export const RECORD_FILE = "rebaseline.json";

/** What a dispatch run recorded, kept in its artifact, where the pull request that it opens cannot change it. */
export const RebaselineRecord = z.object({
  schema_version: z.literal(1),
  /** The digest of each baseline's text, by its path in the repository. */
  files: z.record(z.string(), z.string()),
  audit: z.unknown(),
});

const BRANCH_PREFIX = "eval-harness/rebaseline";
/** Only a pointer: anyone who can push can write it. */
const RUN_TRAILER = /^Rebaseline-Run: (\d+)$/m;

/** One branch for each request, so that a rebaseline replaces only an earlier one of the same cases. */
export function rebaselineBranch(request: string[]): string {
  const words = request.filter(Boolean);
  return `${BRANCH_PREFIX}-${words.join("-").replace(/\W+/g, "-").slice(0, 60)}-${canonicalDigest(words).slice(0, 6)}`;
}

/** In the commit and not the pull request, which someone may have had to open by hand. */
export function runTrailer(runId: number): string {
  return `Rebaseline-Run: ${runId}`;
}

export function baselineDigest(text: string): string {
  return sha256(text.replaceAll("\r\n", "\n"));
}

/** `texts` are the baselines, each after its path. */
export function keepRecord(context: JobContext, texts: (readonly [string, string])[], audit: unknown) {
  const files = Object.fromEntries(texts.map(([path, text]) => [path, baselineDigest(text)]));
  const record: z.infer<typeof RebaselineRecord> = { schema_version: 1, files, audit };
  const dir = writeDocuments(context, { [RECORD_FILE]: record });
  return keepArtifact(context, "rebaseline", "The pull request will need `/eval accept`.", { dir });
}

/** The cases whose new baseline is exactly what a verified dispatch run recorded, each with the person who asked. */
export async function findRebaselined(
  context: JobContext,
  base: Map<string, GateCase>,
  head: Map<string, GateCase>,
  root: string,
): Promise<Map<string, string>> {
  const changed = [...head].flatMap(([name, { baseline }]) =>
    baseline && baseline.digest !== base.get(name)?.baseline?.digest ? [{ name, file: baseline.file }] : [],
  );
  const pulls = changed.length > 0 ? (await readDecisions(context)).pulls : [];
  const askers = new Map<string, string>();
  for (const pull of pulls.filter(({ head, fromFork }) => head.ref.startsWith(BRANCH_PREFIX) && !fromFork)) {
    const record = await tolerate(context, "The baselines count as any other change.", () => findRecord(context, pull));
    if (!record) continue;
    const recorded = changed.filter(({ file }) => record.files[file] === baselineDigest(readText(resolve(root, file))));
    const extent = counted(recorded.length, "baseline");
    if (recorded.length > 0) context.note("info", `Checked ${extent} against run ${record.id}, which recorded them.`);
    for (const { name } of recorded) askers.set(name, record.actor);
  }
  return askers;
}

async function findRecord(context: JobContext, pull: Pull) {
  const { github } = context;
  const messages = await listMessagesAhead(github, pull.base.sha, pull.head.sha);
  const id = Number(messages.map((message) => RUN_TRAILER.exec(message)?.[1]).find(Boolean));
  if (!id) throw new Refusal({ message: "No commit of this branch names a rebaseline run." });
  const run = await getRun(github, id);
  const isDispatch = run.event === "workflow_dispatch" && isTrustedRun(run, pull.base.ref);
  const [artifact] = isDispatch ? ownArtifacts(await listRunArtifacts(github, id), "rebaseline") : [];
  if (!artifact) throw new Refusal({ message: `Run ${id} is no rebaseline that was dispatched on ${pull.base.ref}.` });
  const dir = await downloadDocuments(context, artifact);
  return { ...readDocument(dir, RECORD_FILE, RebaselineRecord, `run ${id}`), id, actor: run.actor };
}
