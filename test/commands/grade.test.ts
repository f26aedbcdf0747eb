import { cpSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { answerGrade } from "../../src/commands/grade/answer.ts";
import { gradeManifests } from "../../src/commands/grade/grade.ts";
import { fileDigest, listFiles, sha256, treeDigest } from "../../src/evidence/digest.ts";
import { writeResults } from "../../src/store/runs.ts";
import { runCli } from "../support/command.ts";
import { caseWith, evidenceOf, hostAt, judgeSaying, OBSERVED, runs, says, sealed } from "../support/grading.ts";
import { cleanEnvironment, PROJECT_ROOT, scratchDir, writeFiles } from "../support/scratch.ts";

const SAMPLES = join(PROJECT_ROOT, "fixtures/format-0.5");
const MANIFEST = "grading-manifest.json";
const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

async function grade(cwd: string, manifest = MANIFEST, flags = {}, env = {}) {
  const {
    document,
    pieces = [JSON.stringify(document)],
    exitCode,
  } = await answerGrade({ manifest: [manifest], ...flags }, hostAt(cwd, env));
  return { exitCode, ...JSON.parse([...pieces].join("")) };
}

/** A copy of 0.5's bundle, inside a folder of its own. */
function bundle(edit: (manifest: any, dir: string) => void = () => {}) {
  const dir = join(scratchDir(), "bundle");
  cpSync(join(SAMPLES, "bundle"), dir, { recursive: true });
  const manifest = readJson(dir, MANIFEST);
  edit(manifest, dir);
  writeFileSync(join(dir, MANIFEST), JSON.stringify(manifest));
  return dir;
}

function editCase(change: (text: string) => string) {
  return (manifest: any, dir: string) => {
    writeFileSync(join(dir, "case.yaml"), change(readFileSync(join(dir, "case.yaml"), "utf8")));
    manifest.case_file.sha256 = fileDigest(join(dir, "case.yaml"));
  };
}

describe("0.5's bundle", () => {
  const cwd = join(SAMPLES, "bundle");

  test.each([
    [MANIFEST, "PASS", 0, 0],
    ["no-transcript.manifest.json", "INDETERMINATE", 0, 16],
    ["wrong-digest.manifest.json", "ERROR", 13, 13],
  ])("%s is %s, and exits %i, or %i when strict", async (manifest, status, code, strictCode) => {
    const out = join(scratchDir(), "new/result.json");
    const args = ["grade", `--manifest=${manifest}`, "--strict", "--out", out];
    const strict = await runCli(args, { cwd, env: cleanEnvironment(scratchDir()) });
    expect([JSON.parse(strict.stdout).status, strict.code]).toEqual([status, strictCode]);
    expect(existsSync(out) && readFileSync(out, "utf8")).toBe(status !== "ERROR" && strict.stdout);
    expect((await grade(cwd, manifest)).exitCode).toBe(code);
  });

  test("gives the checks and dimensions that 0.5 recorded", async () => {
    const recorded = readJson(SAMPLES, "skills/release-notes/evals/baselines/notes-quality.baseline.json");
    recorded.checks[3].transcript_span.transcript_path = "transcript.jsonl";
    // 0.5 says "missing from .fixes: []" of a check that passed.
    recorded.checks[1].diff_hint = "";
    const result = await grade(cwd);
    expect(result.quality).toEqual(recorded.quality);
    expect(result).toMatchObject({
      ...{ schema_version: 1, run_id: recorded.source_run_id, case_id: "notes-quality", evaluation_type: "product" },
      ...{ passed: true, total: 9, pass_count: 8, fail_count: 1, checks: recorded.checks },
      grading_manifest: { path: MANIFEST, sha256: recorded.grading_manifest.sha256 },
      provenance: readJson(cwd, MANIFEST).provenance,
      evidence_artifacts: readJson(cwd, MANIFEST).evidence.artifacts,
    });
  });

  test("without its transcript has both output dimensions unavailable", async () => {
    const { dimensions } = (await grade(cwd, "no-transcript.manifest.json")).quality;
    const unavailable = Object.keys(dimensions).filter((name) => dimensions[name].score === null);
    expect(unavailable).toEqual(["output_contains", "output_not_contains"]);
  });

  test.each<[string, (manifest: any, dir: string) => void, RegExp]>([
    ["another schema", (m) => (m.schema_version = 2), /schema_version/],
    ["another case id", (m) => (m.case_id = "other"), /has the id "notes-quality"/],
    ["another mode", (m) => (m.mode = "prose"), /mode is "prose"/],
    ["an unknown status", (m) => (m.evidence.transcript.status = "partial"), /evidence\.transcript\.status/],
    ["no digest of its transcript", (m) => delete m.evidence.transcript.sha256, /needs a "path" and a "sha256"/],
    ["a lost artifact", (m) => (m.evidence.artifacts[1].path = "gone"), /"gone" is missing/],
    ["a lost workdir", (_, dir) => rmSync(join(dir, "workdir"), { recursive: true }), /"workdir" is missing/],
    ["an added file", (_, dir) => writeFiles(dir, { "workdir/.extra": "" }), /does not match its digest/],
    ["a malformed case", editCase((text) => text.replace("minimum", "minimun")), /case\.yaml:31: `minimun`/],
    [
      "a stochastic case",
      (m, dir) => editCase((text) => `${text}mode: stochastic\n`)(Object.assign(m, { mode: "stochastic" }), dir),
      /One attempt cannot decide/,
    ],
  ])("with %s is refused", async (_, edit, hint) => {
    const refusal = {
      exitCode: 13,
      status: "ERROR",
      passed: false,
      error: true,
      diff_hint: expect.stringMatching(hint),
    };
    expect(await grade(bundle(edit))).toMatchObject(refusal);
  });

  test("is accepted with the digest that 0.5 gives a name with a backslash", async () => {
    const dir = bundle((manifest, dir) => {
      writeFiles(dir, { "other/a\\b": "" });
      manifest.evidence.workdir = { path: "other", sha256: sha256(`./a\\b\0\\${sha256("")}\0`) };
    });
    expect((await grade(dir)).status).toBe("FAIL");
  });

  test("with a failing check exits 14 when strict, unless the failure is known", async () => {
    const failing = (text: string) => text.replace("value: Notes ready", "value: Absent");
    const known = bundle(editCase((text) => `${failing(text)}known_failure: not yet\n`));
    expect(await grade(bundle(editCase(failing)), MANIFEST, { strict: true })).toMatchObject({ exitCode: 14 });
    expect(await grade(known, MANIFEST, { strict: true })).toMatchObject({ exitCode: 0, status: "FAIL" });
  });

  test("asks no judge, and runs a case's command only if the operator allows it", async () => {
    const added =
      "  - {kind: llm_judge, rubric: Fine}\n  - {kind: shell, unsafe_shell: true, cmd: rm -v TODO.txt, expect_regex: TODO}\n";
    const dir = bundle(editCase((text) => text + added));
    writeFiles(dir, { ".opencode/eval-harness.yaml": "A config that came with the evidence: [is not read" });
    const statuses = async (env: object) =>
      (await grade(dir, MANIFEST, {}, env)).checks.slice(-2).map(({ status }: any) => status);
    expect(await statuses(cleanEnvironment(scratchDir(), { EVAL_ALLOW_UNSAFE_SHELL: "true" }))).toEqual([
      "UNAVAILABLE",
      "PASS",
    ]);
    expect(await statuses({})).toEqual(["UNAVAILABLE", "ERROR"]);
    const cannotConfine = { EVAL_ALLOW_UNSAFE_SHELL: "1", PATH: "", HOME: scratchDir() };
    expect((await grade(dir, MANIFEST, {}, cannotConfine)).checks.at(-1)).toMatchObject({
      status: "ERROR",
      diff_hint: expect.stringContaining("EVAL_ISOLATION=none"),
    });
  });
});

test.each(["", "null", "[]", "{", '{"schema_version":1}'])("the manifest %j is refused", async (text) => {
  expect(await grade(scratchDir({ [MANIFEST]: text }))).toMatchObject({ exitCode: 13, case_id: null });
});

test.each([
  ["cut short", '{"numTotalTestSuites":1,"testResults":[{"name":'],
  ["after npm's banner", '> vitest run\n\n{"numTotalTestSuites":0,"testResults":[]}'],
])("a Vitest report %s is not called a manifest", async (_, text) => {
  const grading = grade(scratchDir({ "report.json": text }), "report.json");
  await expect(grading).rejects.toThrow(/Vitest report is not valid JSON.*--outputFile/s);
});

test("changing any bound byte is exit 13", async () => {
  const definition = caseWith([{ kind: "llm_judge", rubric: "Fine" }, { kind: "trajectory" }]);
  const evidence = evidenceOf({
    files: { a: "one", "b/c": "two" },
    transcript: [runs("ls"), says("Done.")],
    observation: OBSERVED,
  });
  const ours = (await sealed(definition, evidence, { services: { judge: judgeSaying("PASS") } })).dir;
  const theirs = bundle();
  const bound = [
    ...listFiles(ours).flatMap((path) => (path === "checks.json" ? [] : [[ours, path] as const])),
    ...listFiles(theirs).flatMap((path) =>
      /manifest\.json$/.test(path) && !/^env/.test(path) ? [] : [[theirs, path] as const],
    ),
  ];
  const target = fc.oneof(fc.constantFrom(...bound), fc.constant([ours, MANIFEST] as const));

  await fc.assert(
    fc.asyncProperty(target, fc.nat(), fc.integer({ min: 0, max: 7 }), async ([dir, path], position, bit) => {
      const original = readFileSync(join(dir, path));
      const changed = Buffer.from(original);
      changed[position % changed.length] = original.readUInt8(position % changed.length) ^ (1 << bit);
      writeFileSync(join(dir, path), changed);
      const { exitCode } = await grade(dir);
      writeFileSync(join(dir, path), original);
      expect(exitCode).toBe(13);
    }),
    { seed: 17, numRuns: 400 },
  );
  expect([(await grade(ours)).status, (await grade(theirs)).status]).toEqual(["PASS", "PASS"]);
});

test.each<[string, (manifest: any) => unknown, number]>([
  ["its run id is changed", (m) => (m.run_id = "other"), 13],
  ["its provenance is changed", (m) => (m.provenance.by = "other"), 13],
  ["its seal is removed", (m) => delete m.seal, 13],
  ["it is only formatted anew", () => {}, 0],
])("our manifest, when %s, exits as it must", async (_, edit, exitCode) => {
  const { dir, manifest } = await sealed(caseWith([{ kind: "output_contains", value: "Done" }]), evidenceOf());
  const json = readJson(manifest);
  edit(json);
  writeFileSync(manifest, `\ufeff${JSON.stringify(json, null, "\t").replaceAll("\n", "\r\n")}`);
  expect((await grade(dir)).exitCode).toBe(exitCode);
});

test("no path or link leads out of the manifest's folder, though what lies there has the right digest", async () => {
  const dir = bundle();
  const outside = join(dir, "../outside");
  cpSync(dir, outside, { recursive: true });
  const targets = ["case.yaml", "workdir", "transcript.jsonl", "env-manifest.json", "workdir/notes.json"];
  symlinkSync("..", join(dir, "up"));
  symlinkSync(outside, join(dir, "absolute"));
  symlinkSync("up/outside", join(dir, "chain"));
  symlinkSync(".", join(dir, "self"));
  const fresh = readFileSync(join(dir, MANIFEST), "utf8");
  const gradeWith = (target: string, path: string) => {
    writeFileSync(join(dir, MANIFEST), fresh.replace(`"path":"${target}"`, `"path":${JSON.stringify(path)}`));
    return grade(dir);
  };
  const stay = fc.array(fc.constantFrom("./", "self/", ".//"), { maxLength: 3 }).map((parts) => parts.join(""));
  const leave = fc.constantFrom(
    "../outside/",
    "up/outside/",
    "absolute/",
    "chain/",
    "workdir/../../outside/",
    "..\\outside/",
  );

  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...targets), stay, leave, async (target, inner, outer) => {
      const refusal = { exitCode: 13, diff_hint: expect.stringContaining("not inside the manifest's folder") };
      expect(await gradeWith(target, inner + outer + target)).toMatchObject(refusal);
      expect(await gradeWith(target, join(outside, target))).toMatchObject(refusal);
      expect((await gradeWith(target, inner + target)).status).toBe("PASS");
    }),
    { seed: 19, numRuns: 40 },
  );
});

test("a workdir file that is replaced by a link out of the folder is not read", async () => {
  const dir = bundle((manifest, dir) => {
    renameSync(join(dir, "workdir/notes.json"), join(dir, "../notes.json"));
    symlinkSync("../../notes.json", join(dir, "workdir/notes.json"));
    manifest.evidence.artifacts = [];
    manifest.evidence.workdir.sha256 = treeDigest(join(dir, "workdir"));
  });
  expect((await grade(dir)).checks.slice(0, 3).map(({ status }: any) => status)).toEqual(["FAIL", "FAIL", "FAIL"]);
});

describe("a folder of manifests", () => {
  const check = { kind: "output_contains", value: "good" };
  const rule = { passLead: 2, failLead: 3, maxAttempts: 16 };
  const POLICIES = {
    single: { mode: "single" },
    stochastic: { mode: "stochastic", z: 1.96 },
    adaptive: { mode: "adaptive", z: 1.96, rule },
  };

  async function sealRun(root: string, id: string, mode: keyof typeof POLICIES, replies: string[], options = {}) {
    const fields = mode === "stochastic" ? { id, mode, samples: 3, pass_threshold: 2 } : { id };
    for (const [index, transcript] of replies.entries()) {
      const dir = join(root, id, `sample-${index + 1}`);
      const policy = POLICIES[mode] as any;
      await sealed(caseWith([check], fields), evidenceOf({ transcript }), {
        dir,
        policy,
        sample: index + 1,
        ...options,
      });
    }
  }
  const rowsOf = async (root: string) =>
    (await gradeManifests(["."], {}, hostAt(root))).cases.map((each) => [
      each.case_id,
      each.status,
      each.attempts.length,
    ]);

  test("is reported like a run: samples are grouped, other attempts left out, and a refused manifest is ERROR", async () => {
    const root = scratchDir();
    await sealRun(root, "adaptive", "adaptive", ["bad", "good", "good", "good"]);
    await sealRun(root, "fixed", "stochastic", ["good", "bad", "bad"]);
    await sealRun(root, "once", "single", ["good"]);
    await sealRun(join(root, "base"), "once", "single", ["bad"], { role: "side" });
    await sealRun(join(root, "once"), "once", "single", ["bad"], { role: "stability" });
    await sealRun(root, "tiered", "single", ["bad"]);
    await sealRun(join(root, "tiered"), "tiered", "single", ["good"], { escalated: true });
    const rows = [
      ["adaptive", "PASS", 4],
      ["fixed", "FAIL", 3],
      ["once", "PASS", 1],
      ["tiered", "PASS", 1],
    ];
    expect(await rowsOf(root)).toEqual(rows);

    const args = ["grade", "--manifest", ".", "--strict", "--report=junit:out/junit.xml", "--out=out/graded.json"];
    const { code, stdout } = await runCli(args, { cwd: root, env: cleanEnvironment(root) });
    expect([code, stdout]).toEqual([14, expect.stringContaining("fixed")]);
    expect(readJson(root, "out/graded.json")).toMatchObject({
      schema_version: 3,
      verdict: "FAIL",
      summary: { total: 4 },
    });
    expect(readFileSync(join(root, "out/junit.xml"), "utf8")).toContain('tests="4"');

    writeFiles(root, { "once/sample-1/transcript.jsonl": "good!" });
    expect(await grade(root, ".", { json: true })).toMatchObject({
      exitCode: 13,
      summary: { total: 4, error: 1, pass: 2 },
    });
  });

  test.each([
    ["stochastic", ["good", "good", "bad"]],
    ["adaptive", ["bad", "good", "good", "good"]],
    ["adaptive", ["good", "good"]],
  ] as const)("a %s case of %j never passes with a sample missing", async (mode, replies) => {
    const root = scratchDir();
    await sealRun(root, "a", mode, [...replies]);
    expect((await rowsOf(root))[0]?.[1]).toBe("PASS");
    for (const sample of replies.keys()) {
      const manifest = join(root, `a/sample-${sample + 1}`, MANIFEST);
      renameSync(manifest, `${manifest}.away`);
      expect((await rowsOf(root)).map(([, status]) => status)).toEqual(["INDETERMINATE"]);
      renameSync(`${manifest}.away`, manifest);
    }
  });

  test("shows its evidence in HTML, from inside and outside the working directory", async () => {
    const [cwd, elsewhere] = [scratchDir(), scratchDir()];
    await sealRun(cwd, "near", "single", ["good, and near"]);
    await sealRun(elsewhere, "far", "single", ["good, and far"]);
    await answerGrade({ manifest: [".", elsewhere], report: ["html:report.html"] }, hostAt(cwd));
    expect(readFileSync(join(cwd, "report.html"), "utf8")).toMatch(/good, and far.*good, and near/s);
  });

  test("a copy of a sample is not one more sample", async () => {
    const root = scratchDir();
    await sealRun(root, "a", "adaptive", ["good"]);
    cpSync(join(root, "a"), join(root, "copy"), { recursive: true });
    expect(await rowsOf(root)).toEqual([["a", "INDETERMINATE", 1]]);
  });

  test("a case that the run's results list cannot vanish with its folder", async () => {
    const root = scratchDir();
    await sealRun(root, "kept", "single", ["good"]);
    await sealRun(root, "lost", "single", ["bad"]);
    writeResults(root, { ...(await gradeManifests(["."], {}, hostAt(root))), run_id: "run-1" });
    rmSync(join(root, "lost"), { recursive: true });
    expect(await rowsOf(root)).toEqual([
      ["kept", "PASS", 1],
      ["lost", "ERROR", 0],
    ]);
  });

  test("other producers' manifests of one case are never pooled, and one that is not there is ERROR", async () => {
    const paths = [bundle(), join(SAMPLES, "bundle/no-transcript.manifest.json"), "absent.json"];
    const { cases } = await gradeManifests(paths, {}, hostAt(scratchDir()));
    expect(cases.map(({ skill, status }) => [skill, status])).toEqual([
      ["release-notes", "PASS"],
      ["release-notes", "INDETERMINATE"],
      ["external", "ERROR"],
    ]);
  });

  test("of many prints one JSON document with every case", async () => {
    const root = scratchDir();
    const ids = Array.from({ length: 41 }, (_, index) => `case-${100 + index}`);
    for (const id of ids) await sealRun(root, id, "single", ["good"]);
    const { cases } = await grade(root, ".", { json: true });
    expect(cases.map(({ case_id }: any) => case_id)).toEqual(ids);
  });

  test("with no manifest in it is an error", async () => {
    await expect(rowsOf(scratchDir({ "a/b.json": "" }))).rejects.toThrow(/No grading-manifest\.json is in this folder/);
  });

  test("that is interrupted does not read as finished", async () => {
    const host = { ...hostAt(bundle()), signal: AbortSignal.abort() };
    expect(await gradeManifests(["."], {}, host)).toMatchObject({ state: "interrupted", exit_code: 13 });
  });
});

test("a Vitest report is graded like a run, and its saved baselines make a later failure a regression", async () => {
  const cwd = scratchDir();
  const gradeWith = (status: string, flags: object) => {
    const session = { events: [{ type: "message", role: "assistant", content: "hi" }] };
    const meta = { harness: { name: "echo", run: { session, usage: {}, errors: [] } } };
    const failureMessages = status === "failed" ? ["AssertionError: expected 'hi' to be 'bye'"] : [];
    const greets = {
      ancestorTitles: ["notes"],
      title: "greets",
      fullName: "notes greets",
      status,
      failureMessages,
      meta,
    };
    const testResults = [{ name: join(cwd, "a.eval.ts"), status, message: "", assertionResults: [greets] }];
    writeFiles(cwd, { "report.json": JSON.stringify({ numTotalTests: 1, success: status === "passed", testResults }) });
    return grade(cwd, "report.json", { json: true, strict: true, ...flags });
  };
  expect(await gradeWith("passed", { saveBaselines: true })).toMatchObject({ verdict: "PASS", exitCode: 0 });
  expect(await gradeWith("failed", {})).toMatchObject({ verdict: "REGRESSION", exitCode: 12 });
});
