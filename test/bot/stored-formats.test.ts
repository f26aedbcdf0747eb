import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ownArtifacts, readDocument } from "../../src/bot/artifacts/artifacts.ts";
import { contentFingerprint } from "../../src/bot/artifacts/verified-cache.ts";
import {
  baselineDigest,
  RECORD_FILE,
  RebaselineRecord,
  rebaselineBranch,
  runTrailer,
} from "../../src/bot/change/rebaseline-record.ts";
import { parseCommands } from "../../src/bot/decisions/parse.ts";
import { parseReceipt } from "../../src/bot/decisions/replies.ts";
import { HANDOVER_FILE, Handover } from "../../src/bot/publish/handover.ts";
import { Snapshot } from "../../src/bot/snapshot/snapshot.ts";
import { sha256 } from "../../src/evidence/digest.ts";
import type { Artifact } from "../../src/github/artifacts.ts";
import { hasMarker, readMarker } from "../../src/github/sticky-comment.ts";
import { Report } from "../../src/model/results/report.ts";
import { PROJECT_ROOT } from "../support/scratch.ts";

const SAMPLES = join(PROJECT_ROOT, "fixtures/format-0.6");
const SNAPSHOT = "eval-harness-snapshot-1029.of-mbqkNi2-Ea6O2ZzpzsMzpB";
const SHARD = "eval-harness-results-1029.shard-1-of-1";
const REBASELINE = "eval-harness-rebaseline-1042";
const LISTED = [SNAPSHOT, SHARD, REBASELINE].map((name) => ({ name }) as Artifact);

const textOf = (...path: string[]) => readFileSync(join(SAMPLES, ...path), "utf8");
const folderOf = (artifact: string) => join(SAMPLES, "artifacts", artifact);

// `toMatchObject` with the file itself: a reader may add fields, and may lose or change none.
describe("what the Action of 0.6 left on GitHub opens whole", () => {
  it.each([
    ["snapshot.json", SNAPSHOT, Snapshot],
    [HANDOVER_FILE, SHARD, Handover],
    ["results.json", SHARD, Report],
    [RECORD_FILE, REBASELINE, RebaselineRecord],
  ])("the %s of %s", (file, artifact, schema) => {
    const stored = JSON.parse(textOf("artifacts", artifact, file));
    expect(readDocument(folderOf(artifact), file, schema, artifact)).toMatchObject(stored);
  });

  it("the artifacts' names, and the fingerprint that vouches for the snapshot's copy in the cache", () => {
    const content = contentFingerprint(folderOf(SNAPSHOT));
    expect(ownArtifacts(LISTED, "snapshot", "")).toMatchObject([{ name: SNAPSHOT, content }]);
    expect(ownArtifacts(LISTED, "results", "")).toMatchObject([{ name: SHARD, shard: { index: 1, count: 1 } }]);
    expect(ownArtifacts(LISTED, "rebaseline")).toMatchObject([{ name: REBASELINE }]);
  });

  it("a rebaseline's branch, whose commit and baseline still fit its record", () => {
    const { files } = readDocument(folderOf(REBASELINE), RECORD_FILE, RebaselineRecord, REBASELINE);
    const digest = baselineDigest(textOf("rebaseline-branch/hello.baseline.json"));
    expect(files).toEqual({ "skills/greet/evals/baselines/hello.baseline.json": digest });
    expect(textOf("rebaseline-branch/commit-message.txt").split("\n")).toContain(runTrailer(1042));
    expect(rebaselineBranch(["main", "greet", "hello"])).toBe("eval-harness/rebaseline-main-greet-hello-b4d6f9");
  });

  it.each(["review", "waive-and-rerun"])("the receipt of a %s, which still fits its comment", (name) => {
    const [comment, reply] = [textOf(`comments/${name}.md`), textOf(`comments/${name}-receipt.md`)];
    const receipt = parseReceipt(reply);
    expect(receipt).toMatchObject(JSON.parse(reply.slice(reply.indexOf("{"), reply.indexOf(" -->"))));
    expect(receipt?.body_sha256).toBe(sha256(comment));
    expect(receipt?.bindings).toHaveLength(parseCommands(comment).length);
  });

  it("the marker of the result's comment", () => {
    const body = textOf("comments/result.md");
    expect(hasMarker(body, "")).toBe(true);
    expect(readMarker(body)).toMatchObject({
      key: "",
      stamp: { commit: "83fe79d8ba54df6ce3a5ffd8935ea003eed9a98b", runId: 1009, attempt: 2 },
      state: ["all.2aCf1iukhPon4yIMf5q9v4", "all.Lzu6oNdC3R3DTSEbEYrkyl"],
    });
  });
});
