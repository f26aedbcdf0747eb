import { expect, test, vi } from "vitest";
import { runCases } from "../../src/commands/run.ts";
import { DECODERS } from "../../src/evidence/transcript/read.ts";
import { CHECK_SCHEMAS } from "../../src/grading/checks.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { hostAt } from "../support/grading.ts";
import { caseFile, openProject, skillFile } from "../support/project.ts";
import { toyDecoder } from "./toy-runner.ts";

// The rows. The built workers lack them, so their tasks run in this thread.
vi.mock("../../src/agent/runners.ts", async (original) => {
  const table = await original<any>();
  table.RUNNERS.toy = (await import("./toy-runner.ts")).toy;
  return table;
});
DECODERS.toy = toyDecoder;
vi.mock("../../src/system/workers/pool.ts", async () => ({
  runInWorker: Object.assign((await import("../../src/system/workers/tasks.ts")).runHere, { startAhead() {} }),
}));

const checks = [
  { kind: "file_exists", path: "out.json" },
  { kind: "jq_path_contains", file: "out.json", path: ".fixes", contains: ["parser"] },
  { kind: "json_schema", file: "out.json", schema: { type: "object", required: ["fixes"] } },
  { kind: "metric_score", file: "out.json", path: ".score", minimum: 0.5 },
  { kind: "shell", cmd: "cat out.json | tr a-z A-Z", unsafe_shell: true, expect_regex: "PARSER" },
  { kind: "output_contains", value: "hello" },
  { kind: "output_not_contains", value: "sorry" },
  { kind: "trajectory", verify_commands: ["test -f"], require_verification: true, allowed_tools: ["bash"] },
  { kind: "llm_judge", rubric: 'The reply contains "hello".' },
  { kind: "human_review", rubric: "It reads well." },
];

async function run(cases: Record<string, string>) {
  const project = await openProject({ ...skillFile("greet", "Greet."), ...cases });
  const host = hostAt(project.dir, project.env);
  const report = await runCases(loadSettings(host), host, { trigger: "manual" });
  return Object.fromEntries(report.cases.map((result) => [result.case_id, result]));
}

const toyCase = (id: string, prompt: string, reply: string, fields: object) =>
  caseFile("greet", id, { runner: "toy", runner_config: { reply }, prompt, mode: "deterministic", ...fields });

test("every kind of check tells good work from bad on a runner that is one file and one row", async () => {
  const work = `test -f out.json || echo '{"fixes":["parser"],"score":1}' > out.json`;
  const { good, bad } = await run({
    ...toyCase("good", work, "hello", { checks }),
    ...toyCase("bad", `echo '{"fixes":[],"score":0}' > out.json`, "sorry", {
      checks: checks
        .with(0, { ...checks[0], path: "other.json" } as any)
        .with(2, { ...checks[2], schema: { type: "array" } } as any),
    }),
  });
  expect(new Set(checks.map(({ kind }) => kind)).size).toBe(CHECK_SCHEMAS.length);
  expect(good.checks.map(({ status }) => status)).toEqual([...Array(9).fill("PASS"), "PENDING"]);
  expect(bad.checks.map(({ status }) => status)).toEqual([...Array(9).fill("FAIL"), "PENDING"]);
  expect(good.env_manifest).toMatchObject({ runner: "toy", opencode_version: "0.0.1" });
});

test("a runner that keeps no time is still ended at the limit, whatever it says of the turn", async () => {
  const { slow } = await run(toyCase("slow", "sleep 600", "hello", { budget: { max_seconds: 1 } }));
  expect(slow.attempts[0].fault?.kind).toBe("timeout");
});
