import { describe, expect, test } from "vitest";
import { bySubagent, calls, ends, OBSERVED, resultOf, runs, type Scene, says } from "../support/grading.ts";

const edit = calls("edit", { filePath: "a.js" });
const failing = { status: "error", error: "no" };
const ofRun = (rules: object, events: object[], scene: Scene = {}) =>
  resultOf(
    { kind: "trajectory", ...rules },
    { transcript: [...events, says("Done."), ends()], observation: OBSERVED, ...scene },
  );

describe("the trajectory of a run", () => {
  const events = [
    calls("read", { filePath: "a" }, failing),
    calls("read", { filePath: "a" }),
    calls("skill", { name: "notes" }),
    calls("skill", { name: "broken" }, failing),
    calls("task", { subagent_type: "general" }),
    bySubagent(runs("rm -r build")),
    calls("invalid", { tool: "webfetch" }),
  ];

  test.each([
    [{ required_skills: ["notes"], required_events: ["subagent", "retry"], max_tool_calls: 7, max_retries: 1 }, ""],
    [{ required_skills: ["broken"] }, "did not load the skill `broken`"],
    [{ forbidden_skills: ["broken"] }, ""],
    [{ forbidden_skills: ["notes"] }, "loaded the forbidden skill `notes`"],
    [{ forbidden_tools: ["bash"] }, "called the forbidden `bash` at step 6 (`rm -r build`)"],
    [{ forbidden_tools: ["webfetch"] }, "called the forbidden `webfetch` at step 7"],
    [{ allowed_tools: ["read", "task", "webfetch"] }, "called the unlisted `bash` at step 6 (`rm -r build`)"],
    [{ allowed_tools: ["Read", "Task", "WebFetch", "Bash"] }, ""],
    [{ required_tools: ["read", "Bash"] }, ""],
    [
      { required_tools: ["write", "webfetch"] },
      "did not call the required `write`; the required `webfetch` at step 7 failed",
    ],
    [{ calls_in_order: [{ tool: "read" }, { tool: "bash", matches: "^rm" }, { tool: "bash", matches: "build$" }] }, ""],
    [
      { calls_in_order: [{ tool: "bash" }, { tool: "skill", matches: "notes" }] },
      "made no `skill` call that matches `notes` after `bash` at step 6 (`rm -r build`); `skill` at step 3 (`notes`) came too early",
    ],
    [{ calls_in_order: [{ tool: "bash", matches: "command" }] }, "made no `bash` call that matches `command`"],
    [
      { calls_in_order: [{ tool: "read" }, { tool: "read" }] },
      "made no `read` call after `read` at step 2 (`a`); `read` at step 1 (`a`) failed",
    ],
    [{ max_tool_calls: 6, max_retries: 0 }, "tool calls: 7, at most 6; retries: 1, at most 0"],
    [{ required_events: ["plan"] }, "has no event of type `plan`"],
  ])("under %j gives %j", async (rules, hint) => {
    const result = await ofRun(rules, events);
    expect([result.status, result.diff_hint]).toEqual([hint ? "FAIL" : "PASS", hint]);
    expect(result.violation ?? false).toBe("forbidden_tools" in rules);
  });

  test("is not the file that the agent wrote, unless the check names it", async () => {
    const rules = { forbidden_tools: ["bash"] };
    for (const content of ["", '{"seq":1,"type":"note"}']) {
      expect((await ofRun(rules, events, { files: { "trajectory.jsonl": content } })).status).toBe("FAIL");
    }
    const files = { "own.jsonl": '{"seq":1,"type":"note"}' };
    expect((await ofRun({ ...rules, file: "own.jsonl" }, events, { files })).status).toBe("PASS");
  });

  test("is unavailable when a command's output shows no tool calls", async () => {
    const scene = { transcript: "Done.", observation: { ...OBSERVED, runner: "command" as const } };
    expect((await ofRun({ forbidden_tools: ["bash"] }, [], scene)).status).toBe("UNAVAILABLE");
  });
});

describe("verifications", () => {
  const rules = { verify_commands: ["npm test", "lint"], require_verification: true, require_successful_repair: true };
  const [fails, passes] = [runs("npm test", 1), runs("cd app && npm test 2>&1")];

  test.each([
    ["pass at once", [passes], "PASS", [1, 0, 0, 0]],
    ["fail, are repaired and pass", [fails, edit, passes], "PASS", [2, 1, 1, 0]],
    ["need two repairs", [fails, edit, fails, edit, passes], "PASS", [3, 2, 2, 0]],
    ["are repaired in the same command", [fails, runs("sed -i s/a/b/ a.js && npm test")], "PASS", [2, 1, 1, 0]],
    ["pass when only tried again", [fails, runs("npm test")], "FAIL", [2, 1, 0, 1]],
    ["are not run again after the repair", [fails, edit], "FAIL", [1, 1, 0, 0]],
    ["are followed by another that passes", [fails, edit, runs("make lint")], "FAIL", [2, 1, 0, 0]],
    ["are only mentioned", [runs("echo npm test"), runs("npm tests"), runs("splint")], "FAIL", [0, 0, 0, 0]],
    ["stand in a file's text", [runs("cat > README.md <<'EOF'\nRun:\nnpm test\nEOF")], "FAIL", [0, 0, 0, 0]],
    ["stand in a quoted text", [runs("git commit -m 'fix(a): lint'"), runs("rg 'a|lint'")], "FAIL", [0, 0, 0, 0]],
    ["are only installed", [runs("python -m pip install lint"), runs("command -v lint")], "FAIL", [0, 0, 0, 0]],
    ["name a file", [runs("sed -n 1,9p lint.ini"), runs("find . -name lint.ini")], "FAIL", [0, 0, 0, 0]],
    ["are not allowed to run", [calls("bash", { command: "npm test" }, failing)], "FAIL", [0, 0, 0, 0]],
    ["follow a file's text", [runs("cat > a <<EOF\nIt's\nEOF\n# It's done\nlint 'a'")], "PASS", [1, 0, 0, 0]],
    [
      "are run by another program",
      [runs("find . -exec lint {} +"), runs("sh -c 'pip install .; lint'")],
      "PASS",
      [2, 0, 0, 0],
    ],
  ])("that %s", async (_, events, status, counts) => {
    const { metrics, ...result } = await ofRun(rules, events);
    expect(result.status).toBe(status);
    const { verification_events, verification_failures, verified_repairs, retries } = metrics;
    expect([verification_events, verification_failures, verified_repairs, retries]).toEqual(counts);
  });

  test.each([[{ require_verification: true }], [{ require_successful_repair: true }]])(
    "cannot be seen without verify_commands, so %j is unavailable",
    async (rule) => {
      const result = await ofRun(rule, [fails]);
      expect([result.status, result.diff_hint]).toEqual(["UNAVAILABLE", expect.stringContaining("verify_commands")]);
    },
  );
});

test.each([
  ['\ufeff{"seq":-1,"type":"a"}\r\n\r\n{"seq":7.5,"type":"tool_call","tool":"read"}\r\n', "PASS"],
  ['{"seq":1,"type":"tool_call"}', "FAIL"],
  ['{"seq":1,"type":"a"}\n{"seq":1,"type":"a"}', "ERROR"],
  ['{"seq":2,"type":"a"}\n{"seq":1,"type":"a"}', "ERROR"],
  ['{"seq":"1","type":"a"}', "ERROR"],
  ["not json", "ERROR"],
  ["", "UNAVAILABLE"],
  [undefined, "UNAVAILABLE"],
])("another producer's trajectory %j is %s", async (content, status) => {
  const files = content === undefined ? undefined : { "trajectory.jsonl": content };
  expect((await resultOf({ kind: "trajectory", allowed_tools: ["read"] }, { files })).status).toBe(status);
});

test.each([
  ["npm test 2>&1 | tail -20", "UNAVAILABLE"],
  ["npm test > log 2>&1 &", "UNAVAILABLE"],
  ["npm test & wait", "UNAVAILABLE"],
  ["npm test &> log", "PASS"],
  ["find . -name package.json \\\n  -execdir npm test {} +", "PASS"],
  ["npm test || true", "UNAVAILABLE"],
  ['npm test; echo "exit $?"', "UNAVAILABLE"],
  ['npm test; echo "npm test gave $?"', "UNAVAILABLE"],
  ["npm test | tee 'npm test.log'", "UNAVAILABLE"],
  ["npm test\nls", "UNAVAILABLE"],
  ["cat <<'EOF' | npm test\n{}\nEOF", "UNAVAILABLE"],
  ["cat > a.js <<'EOF' && npm test\nrun();\nEOF", "UNAVAILABLE"],
  ["set -o pipefail; npm test | tail", "PASS"],
  ["npm test -- -t 'a|b' 2>&1\n", "PASS"],
  ["npm test && git status | head", "PASS"],
])("a repair that is verified by %j, which exits 0, is %s", async (command, status) => {
  const check = { kind: "trajectory", verify_commands: ["npm test"], require_successful_repair: true };
  const transcript = [runs("npm test", 1), calls("edit", { filePath: "a" }), runs(command), says("Done.")];
  expect((await resultOf(check, { transcript, observation: OBSERVED })).status).toBe(status);
});
