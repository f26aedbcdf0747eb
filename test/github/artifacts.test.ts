import { chmodSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fileDigests, sha256 } from "../../src/evidence/digest.ts";
import {
  decodeArtifactPath,
  downloadArtifact,
  encodeArtifactPath,
  uploadArtifact,
} from "../../src/github/artifact-transfer.ts";
import { type Artifact, listOwnArtifacts, listRunArtifacts } from "../../src/github/artifacts.ts";
import { listTrustedRuns } from "../../src/github/workflow-runs.ts";
import { startScenario } from "../support/github/scenario.ts";
import type { StoredArtifact } from "../support/github/state.ts";
import { scratchDir } from "../support/scratch.ts";
import { connect } from "./connection.ts";

async function upload(dir: string) {
  const hub = await startScenario();
  const run = hub.startRun(hub.events.push());
  const own = connect(hub, { run, permissions: {} });
  const uploaded = await uploadArtifact(own, { name: "evidence", dir, retentionDays: 3 });
  /** As a later run does. */
  async function download(maxBytes?: number, target = scratchDir()) {
    const later = connect(hub, { permissions: { actions: "read" } });
    const [artifact] = await listRunArtifacts(later, run.id);
    await downloadArtifact(later, artifact as Artifact, target, maxBytes);
    return target;
  }
  return { hub, run, own, uploaded, download, stored: hub.github.artifacts[0] as StoredArtifact };
}

test.each([
  ["ordinary names", ["é a/b.txt", ".hidden/.env"]],
  ["names that an artifact cannot hold", ["12:30?/a*b", 'say "hi"\n', "back\\slash", "100%3A"]],
])("a folder with %s comes back whole, in its own run and a later one", async (_, names) => {
  const dir = scratchDir({ "run.sh": "#!/bin/sh", ...Object.fromEntries(names.map((name) => [name, name])) });
  chmodSync(join(dir, "run.sh"), 0o755);
  mkdirSync(join(dir, "empty"));
  const { run, own, uploaded, download } = await upload(dir);
  const [listed] = await listOwnArtifacts(own);
  const ownCopy = scratchDir();
  await downloadArtifact(own, listed as Artifact, ownCopy);

  expect(listed).toMatchObject({ id: uploaded.id, digest: uploaded.digest });
  expect(uploaded.url).toBe(`http://github.localhost/acme/skills/actions/runs/${run.id}/artifacts/${uploaded.id}`);
  for (const copy of [ownCopy, await download()]) {
    expect(fileDigests(copy)).toEqual(fileDigests(dir));
    expect(statSync(join(copy, "run.sh")).mode & 0o100).toBe(0o100);
    expect(readdirSync(join(copy, "empty"))).toEqual([]);
  }
});

test("what a link points to is not published", async () => {
  const outside = scratchDir({ "secret.txt": "secret" });
  const dir = scratchDir({ "a.txt": "a" });
  symlinkSync(join(outside, "secret.txt"), join(dir, "file-link"));
  symlinkSync(outside, join(dir, "folder-link"));
  expect(readdirSync(await (await upload(dir)).download())).toEqual(["a.txt"]);
});

test("an artifact that is too large, packed or unpacked, is refused before a file is written", async () => {
  const { hub, download } = await upload(scratchDir({ "a.txt": "a", "zeros.bin": Buffer.alloc(2 ** 21) }));
  const target = scratchDir();
  await expect(download(100, target)).rejects.toThrow("over the limit");
  expect(hub.github.calls("blob/artifacts")).toBe(0);
  await expect(download(2 ** 20, target)).rejects.toThrow("unpacked, it is over the limit of 1 MB");
  expect(readdirSync(target)).toEqual([]);
});

test("an archive that differs from its digest, or names a path outside the folder, is refused", async () => {
  const { stored, download } = await upload(scratchDir({ "xx/a.txt": "a" }));
  const parent = scratchDir();
  stored.zip = Buffer.from(stored.zip.toString("latin1").replaceAll("xx/a.txt", "../a.txt"), "latin1");
  await expect(download()).rejects.toThrow("does not match its digest");
  stored.digest = `sha256:${sha256(stored.zip)}`;
  await expect(download(undefined, join(parent, "target"))).rejects.toThrow("invalid relative path");
  expect(readdirSync(parent)).toEqual([]);
});

test("an artifact that expires after it was listed is named as expired, and is then no longer listed", async () => {
  const { hub, stored, download } = await upload(scratchDir({ "a.txt": "a" }));
  hub.github.before("actions/download-artifact", () => Object.assign(hub.github, { daysAhead: 4 }));
  await expect(download()).rejects.toMatchObject({ kind: "expired" });
  expect(await listRunArtifacts(connect(hub), stored.run.id)).toEqual([]);
});

test("a fork's artifact of the same name, from its own `main`, is not among those of the trusted runs", async () => {
  const dir = scratchDir({ "a.txt": "a" });
  const { hub, own, uploaded } = await upload(dir);
  const run = hub.startRun(hub.events.pullRequest(hub.openPullRequest({}, { fork: "outsider", branch: "main" })));
  await uploadArtifact(connect(hub, { run }), { name: "evidence", dir });
  const later = connect(hub);
  const runs = await listTrustedRuns(later, { workflow: "evals.yml", branch: "main" });
  expect(await Promise.all(runs.map(({ id }) => listRunArtifacts(later, id)))).toMatchObject([[{ id: uploaded.id }]]);
  await expect(listRunArtifacts(own, run.id)).rejects.toThrow("`actions: read`");
});

test("a name that the run has used already is refused with the reason", async () => {
  const dir = scratchDir({ "a.txt": "a" });
  const { own } = await upload(dir);
  await expect(uploadArtifact(own, { name: "evidence", dir })).rejects.toThrow("already exists");
});

test.each([
  ["https://git.example.invalid", false],
  ["https://acme.ghe.com", true],
  ["https://github.com", true],
])("artifacts on %s: %s", async (url, supported) => {
  const github = connect(await startScenario(), { env: { GITHUB_SERVER_URL: url } });
  expect(github.hasArtifacts).toBe(supported);
  expect(await listOwnArtifacts(github).catch((error) => error.kind)).toEqual(supported ? [] : "unsupported");
});

test("every path survives its encoding, which leaves nothing that the client refuses", () => {
  const path = fc.string({ unit: fc.constantFrom(..."%%25:3A?\n\\é/") });
  const roundTrip = fc.property(path, (original) => {
    expect(encodeArtifactPath(original)).not.toMatch(/[:?\n\\]/);
    expect(decodeArtifactPath(encodeArtifactPath(original))).toBe(original);
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 2000, examples: [["%3A%:%253A"]] });
});
