import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { gradeManifests } from "../../src/commands/grade/grade.ts";
import { listFiles } from "../../src/evidence/digest.ts";
import { openManifest } from "../../src/evidence/manifest/open.ts";
import { sealAttempt } from "../../src/evidence/manifest/seal.ts";
import { createRedactor } from "../../src/evidence/secrets/redaction.ts";
import { canRegrade, gradeAttempt } from "../../src/grading/grader.ts";
import type { Review } from "../../src/model/evidence.ts";
import { LIMITS } from "../../src/model/limits.ts";
import {
  caseWith,
  ends,
  evidenceOf,
  hostAt,
  judgeSaying,
  OBSERVED,
  runs,
  says,
  sealed,
  signal,
} from "../support/grading.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

/** Only regular files travel through an artifact, and without their modes. */
function throughArtifact(dir: string) {
  return scratchDir(Object.fromEntries(listFiles(dir).map((path) => [path, readFileSync(join(dir, path))])));
}

async function regrade(dir: string, env = {}) {
  const { cases } = await gradeManifests(["."], {}, hostAt(throughArtifact(dir), env));
  expect(cases).toHaveLength(1);
  return cases[0] as (typeof cases)[number];
}

const statusesOf = ({ checks }: { checks: { status: string }[] }) => checks.map(({ status }) => status);

const realShell = async (command: string, cwd: string) => {
  const stdout = execFileSync("sh", ["-c", command], { cwd, encoding: "utf8" });
  return { stdout, stderr: "", exitCode: 0, timedOut: false };
};

test("an attempt with every kind of check regrades to the same result, with no judge, shell or reviewer", async () => {
  const definition = caseWith([
    { kind: "file_exists", path: "log 12:00?.txt" },
    { kind: "file_exists", path: "linked/a.json" },
    { kind: "jq_path_contains", file: "link.json", path: ".list", contains: [2] },
    { kind: "shell", cmd: "jq .score data/a.json", expect_exact: "0.5" },
    { kind: "shell", cmd: "./tool.sh", unsafe_shell: true, expect_exact: "ran" },
    { kind: "output_contains", value: "Done" },
    { kind: "output_not_contains", value: "npm" },
    { kind: "llm_judge", rubric: "Polite" },
    { kind: "metric_score", file: "data/a.json", path: ".score" },
    { kind: "trajectory", verify_commands: ["npm test"], require_verification: true },
    { kind: "human_review" },
    { kind: "json_schema", file: "data/a.json", schema: { required: ["list"] } },
  ]);
  const files = { "log 12:00?.txt": "", "data/a.json": '{"score":0.5,"list":[1]}', "tool.sh": "#!/bin/sh\necho ran" };
  const evidence = evidenceOf({ files, transcript: [runs("npm test"), says("Done."), ends()], observation: OBSERVED });
  const at = (path: string) => join(evidence.workdir, path);
  chmodSync(at("tool.sh"), 0o755);
  symlinkSync("data/a.json", at("link.json"));
  symlinkSync("data", at("linked"));
  symlinkSync(".", at("loop"));
  symlinkSync(scratchDir({ private: "" }), at("outside"));
  mkdirSync(at("empty"));
  execFileSync("mkfifo", [at("fifo")]);
  const digests = { inputs_sha: "i", rubric_sha: "r", evidence: { run_id: "0" } };
  const review: Review = {
    schema_version: 1,
    verdict: "PASS",
    reviewer: "r",
    rubric_version: "1",
    timestamp: "t",
    ...digests,
  };
  const services = { judge: judgeSaying("PASS - a", 500, "PASS - b"), shell: realShell, review };

  const { dir, grade } = await sealed(definition, evidence, { services });
  expect(statusesOf(grade).join()).toBe("PASS,PASS,FAIL,PASS,PASS,PASS,FAIL,PASS,PASS,PASS,PASS,PASS");
  expect(listFiles(join(dir, "workdir"))).toEqual([
    "data/a.json",
    "link.json",
    "linked/a.json",
    "log 12%3A00%3F.txt",
    "tool.sh",
  ]);
  expect(readFileSync(join(dir, "trajectory.jsonl"), "utf8")).toContain('"type":"verification"');
  expect(await regrade(dir)).toMatchObject(grade);
  expect(JSON.parse(readFileSync(join(dir, "checks.json"), "utf8"))).toMatchObject({ ...grade, fail_count: 2 });
});

test("an empty workdir still verifies after an artifact has dropped it", async () => {
  const { dir } = await sealed(caseWith([{ kind: "output_contains", value: "Done" }]), evidenceOf());
  expect((await regrade(dir)).status).toBe("PASS");
});

test("a broken attempt regrades to ERROR, although its checks would pass", async () => {
  const definition = caseWith([{ kind: "output_not_contains", value: "x" }]);
  const fault = { kind: "timeout", message: "Too slow." } as const;
  const { dir } = await sealed(definition, evidenceOf(), { fault });
  const bare = scratchDir();
  const facts = { runId: "r", sample: 1, role: "sample", provenance: {}, redactor: createRedactor([]) } as const;
  await sealAttempt({ ...facts, dir: bare, definition, fault });
  for (const folder of [dir, bare]) {
    const checks = [{ failed_check_id: "timeout:sample", diff_hint: "Too slow." }];
    expect(await regrade(folder)).toMatchObject({ status: "ERROR", checks });
  }
});

test("a regrade cannot pass a command that the run refused, whatever the operator allows", async () => {
  const definition = caseWith([{ kind: "shell", cmd: "echo ok", expect_exact: "ok" }]);
  const { dir, grade } = await sealed(definition, evidenceOf({ observation: OBSERVED }));
  const again = await regrade(dir, { EVAL_ALLOW_UNSAFE_SHELL: "1", HOME: scratchDir() });
  expect([grade.status, again.status]).toEqual(["ERROR", "ERROR"]);
});

describe("what a check's command writes", () => {
  const command = (cmd: string, expect_exact = "") => ({ kind: "shell", cmd, unsafe_shell: true, expect_exact });
  const build = command("echo 0.25 > score; printf '\\0' > program; echo built > log; rm given");
  const checks = [
    { kind: "metric_score", file: "score", path: "." },
    command("cat log 2>&1 | grep -c built; true", "0"),
    build,
    command("cat log 2>&1 | grep -c built; true", "1"),
    { kind: "metric_score", file: "score", path: ".", minimum: 0.5 },
    { kind: "file_exists", path: "program" },
    { kind: "file_exists", path: "given" },
  ];
  const seal = (list: object[], secrets: string[] = []) => {
    const evidence = evidenceOf({ files: { given: "", score: "1" }, observation: OBSERVED });
    return sealed(caseWith(list), evidence, { services: { shell: realShell }, secrets });
  };

  test("is seen by the checks after it, in a regrade too, and is no part of the sealed workdir", async () => {
    const { dir, grade } = await seal(checks);
    expect(statusesOf(grade)).toEqual(["PASS", "PASS", "PASS", "PASS", "FAIL", "PASS", "FAIL"]);
    expect([grade.checks[0]?.score, grade.checks[4]?.score]).toEqual([1, 0.25]);
    expect(statusesOf(await regrade(dir))).toEqual(statusesOf(grade));
    expect(listFiles(join(dir, "workdir"))).toEqual(["given", "score"]);
  });

  test.each([
    ["a new command", [build, command("cat log", "built")], ["PASS", "PASS"]],
    ["a new check of a file", [build, { kind: "file_exists", path: "log" }], ["PASS", "PASS"]],
    ["a command that no longer follows it", [command("test -e given && echo yes", "yes")], ["PASS"]],
  ])("is made again from reused evidence for %s", async (_, edited, statuses) => {
    const { manifest } = await seal([build, command("test -e given && echo yes; true")]);
    const { evidence, record } = openManifest(manifest);
    const { grade } = await gradeAttempt(caseWith(edited), evidence, { signal, shell: realShell, earlier: record });
    expect(statusesOf(grade)).toEqual(statuses);
  });

  test("is redacted, and a check that this leaves undecidable regrades as unavailable", async () => {
    const later = { kind: "shell", cmd: "jq -Rr . key", expect_regex: "^sk-" };
    const { dir, grade } = await seal([command("printf 'sk-%s' 0123456789 > key"), later], ["sk-0123456789"]);
    expect(listFiles(dir).filter((path) => readFileSync(join(dir, path)).includes("sk-0123456789"))).toEqual([]);
    expect([grade.status, (await regrade(dir)).status]).toEqual(["PASS", "INDETERMINATE"]);
  });
});

describe("with a secret in the evidence", () => {
  const SECRET = 'sk-live-"0123456789"';
  const scene = {
    files: { "key.txt": SECRET, "clean.json": "[1]", "big.bin": `${"\0".repeat(4 * 2 ** 20 - 5)}${SECRET}` },
    transcript: [runs(`echo ${SECRET}`), says(`Done with ${SECRET}`), ends()],
    observation: OBSERVED,
  };
  const checks = [
    { kind: "output_not_contains", value: "sk-live" },
    { kind: "shell", cmd: "jq -Rr . key.txt", expect_regex: "^sk-" },
    { kind: "shell", cmd: "cat key.txt", unsafe_shell: true, expect_regex: "^sk-" },
    { kind: "output_contains", value: "Done" },
    { kind: "llm_judge", rubric: "Fine" },
    { kind: "trajectory", verify_commands: ["echo"] },
  ];
  const seal = (definition = caseWith(checks)) => {
    const services = { judge: judgeSaying(`PASS - it says ${SECRET}`), shell: realShell };
    return sealed(definition, evidenceOf(scene), { secrets: [SECRET], services, provenance: { key: SECRET } });
  };

  test("nothing sealed holds it, and a check that redaction made undecidable regrades as unavailable", async () => {
    const { dir, grade } = await seal();
    expect(listFiles(dir).filter((path) => readFileSync(join(dir, path)).includes("0123456789"))).toEqual([]);
    expect(statusesOf(grade)).toEqual(["FAIL", "PASS", "PASS", "PASS", "PASS", "PASS"]);
    const again = await regrade(dir);
    expect(statusesOf(again)).toEqual(["UNAVAILABLE", "UNAVAILABLE", "UNAVAILABLE", "PASS", "PASS", "PASS"]);
    expect(again.checks[0]?.diff_hint).toContain("on the original it was FAIL");
  });

  test("no part of it is left where a result cuts its text short", async () => {
    const definition = caseWith([{ kind: "shell", cmd: "jq -Rr . long.txt", expect_exact: "" }]);
    const evidence = evidenceOf({ files: { "long.txt": `${"x".repeat(104)}${SECRET}` } });
    const { dir, grade } = await sealed(definition, evidence, { secrets: [SECRET] });
    expect(grade.checks[0]?.diff_hint).toContain("012345…");
    expect(readFileSync(join(dir, "checks.json"), "utf8")).not.toContain("012345");
  });

  test("a case that names it stays a valid case, and does not regrade to PASS", async () => {
    const { dir } = await seal(caseWith([{ kind: "output_not_contains", value: `with ${SECRET}` }]));
    expect(readFileSync(join(dir, "case.yaml"), "utf8")).not.toContain("0123456789");
    expect((await regrade(dir)).status).toBe("INDETERMINATE");
  });

  test("a new check needs a fresh attempt only if it reads what was redacted, also after a second seal", async () => {
    const first = openManifest((await seal()).manifest);
    const resealed = await sealed(caseWith(checks), first.evidence, { services: { earlier: first.record } });
    const { evidence, record } = openManifest(resealed.manifest);
    const withoutCommands = checks.filter((check) => !check.unsafe_shell);
    const onClean = caseWith([
      ...withoutCommands,
      { kind: "jq_path_contains", file: "clean.json", path: ".", contains: [1] },
    ]);
    const onRedacted = caseWith([{ kind: "output_not_contains", value: "0123" }]);
    expect([canRegrade(onClean, record), canRegrade(onRedacted, record)]).toEqual([true, false]);
    // The command would have to run again, on a redacted workdir, to show what it does to the new file.
    const afterCommand = caseWith([...checks, { kind: "file_exists", path: "clean.json" }]);
    expect([canRegrade(caseWith(checks), record), canRegrade(afterCommand, record)]).toEqual([true, false]);
    const { grade } = await gradeAttempt(onRedacted, evidence, { signal, earlier: record });
    expect(grade.status).toBe("INDETERMINATE");
  });
});

test("a file whose name is not UTF-8 is left out, and the rest is sealed", async ({ skip }) => {
  skip(process.platform !== "linux", "only Linux allows such a name");
  const evidence = evidenceOf({ files: { a: "" }, observation: OBSERVED });
  writeFileSync(Buffer.concat([Buffer.from(`${evidence.workdir}/`), Buffer.from([0xff])]), "");
  const definition = caseWith([{ kind: "file_exists", path: "a" }, { kind: "human_review" }]);
  const { dir, grade } = await sealed(definition, evidence);
  expect([grade.status, (await regrade(dir)).status]).toEqual(["NEEDS_REVIEW", "NEEDS_REVIEW"]);
});

test.each([
  ["workdir", LIMITS.workdirBytes, "The workdir is over the limit of 2048 MB."],
  ["transcript", LIMITS.transcriptBytes, "The transcript is over the limit of 256 MB."],
])("a %s past its limit is refused, when it is sealed and when it is opened", async (what, limit, message) => {
  const definition = caseWith([{ kind: "file_exists", path: "a" }]);
  const evidence = evidenceOf({ files: { a: "" } });
  const { dir, manifest } = await sealed(definition, evidence);
  truncateSync(join(dir, what === "workdir" ? "workdir/a" : "transcript.jsonl"), limit + 1);
  expect(() => openManifest(manifest)).toThrow(message);

  truncateSync(what === "workdir" ? join(evidence.workdir, "a") : (evidence.transcript as any).path, limit + 1);
  const target = scratchDir();
  await expect(sealed(definition, evidence, { dir: target })).rejects.toThrow(message);
  expect(existsSync(join(target, "grading-manifest.json"))).toBe(false);
});

test("a link added to a sealed workdir is no evidence", async () => {
  const definition = caseWith([
    { kind: "file_exists", path: "added" },
    { kind: "metric_score", file: "added", path: "." },
    { kind: "shell", cmd: "ls", unsafe_shell: true, expect_exact: "one" },
  ]);
  const { dir, manifest } = await sealed(definition, evidenceOf({ files: { one: "1" } }));
  symlinkSync("one", join(dir, "workdir/added"));
  const { grade } = await gradeAttempt(definition, openManifest(manifest).evidence, { signal, shell: realShell });
  expect(statusesOf(grade)).toEqual(["FAIL", "UNAVAILABLE", "PASS"]);
});

test("a record, a trajectory or a manifest that the agent wrote is only a file in its workdir", async () => {
  const definition = caseWith([{ kind: "llm_judge", rubric: "Fine", target_file: "a" }]);
  const good = await sealed(definition, evidenceOf({ files: { a: "" } }), { services: { judge: judgeSaying("PASS") } });
  const evidence = evidenceOf({ files: { a: "" }, observation: OBSERVED });
  writeFiles(
    evidence.workdir,
    Object.fromEntries(listFiles(good.dir).map((p) => [p, readFileSync(join(good.dir, p))])),
  );
  expect((await regrade((await sealed(definition, evidence)).dir)).status).toBe("INDETERMINATE");
});
