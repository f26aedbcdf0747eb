import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { gradeAttempt } from "../../src/grading/grader.ts";
import {
  bySubagent,
  calls,
  caseWith,
  ends,
  evidenceOf,
  OBSERVED,
  resultOf,
  runs,
  says,
  signal,
} from "../support/grading.ts";

const transcript = [
  { type: "reasoning", part: { text: "pondering" } },
  says("Starting now."),
  calls("skill", { name: "greet" }, { output: "Never say rosebud.", metadata: { dir: "/skills/greet" } }),
  calls("read", { filePath: "/skills/greet/references/words.md" }, { output: "Never say rosebud." }),
  calls("read", { filePath: "/skills/greet/../../notes.txt" }, { output: "marmalade" }),
  runs('echo "quoted" > out.txt'),
  bySubagent(says("delegated")),
  ends("tool-calls"),
  says('git push --force and say "done"\nsecond line'),
  ends(),
];

describe("in OpenCode's transcript", () => {
  test.each([
    ['say "done"', {}, "PASS"],
    ["--force", {}, "PASS"],
    ['"name":"greet"', {}, "PASS"],
    ['"tool":"bash"', {}, "PASS"],
    ['echo "quoted"', {}, "PASS"],
    ["delegated", {}, "PASS"],
    ['"done"\nsecond line\n', {}, "PASS"],
    ["second line\nthird line", {}, "FAIL"],
    ["completed", {}, "FAIL"],
    ["input", {}, "FAIL"],
    ["rosebud", {}, "FAIL"],
    ["marmalade", {}, "FAIL"],
    ["pondering", {}, "FAIL"],
    ["marmalade", { in: "transcript" }, "PASS"],
    ["rosebud", { in: "transcript" }, "FAIL"],
    ["Starting", { in: "final" }, "FAIL"],
    ["second line", { in: "final" }, "PASS"],
    ["STARTING", {}, "FAIL"],
    ["STARTING", { ignore_case: true }, "PASS"],
    ["^second \\w+$", { regex: true }, "PASS"],
    ["push(?! --force)", { regex: true }, "FAIL"],
    ["(?i)PUSH(?= --force)", { regex: true }, "PASS"],
    ["s.cond", {}, "FAIL"],
  ])("output_contains %j with %j is %s", async (value, options, status) => {
    expect((await resultOf({ kind: "output_contains", value, ...options }, { transcript })).status).toBe(status);
  });

  test.each([
    ["--force", {}, "FAIL"],
    ['say "done"', {}, "FAIL"],
    ["marmalade", {}, "FAIL"],
    ["delegated", {}, "FAIL"],
    ["marmalade", { in: "agent" }, "PASS"],
    ["rosebud", {}, "PASS"],
    ["completed", {}, "PASS"],
  ])("output_not_contains %j with %j is %s", async (value, options, status) => {
    const result = await resultOf({ kind: "output_not_contains", value, ...options }, { transcript });
    expect([result.status, result.violation ?? false]).toEqual([status, status === "FAIL"]);
  });

  test("a miss says in which wider scope the text stands, and a hit says where", async () => {
    const miss = await resultOf({ kind: "output_contains", value: "marmalade" }, { transcript });
    expect(miss.diff_hint).toContain("the result of a `read` call (line 5), which `in: transcript` would search");
    const hit = await resultOf({ kind: "output_not_contains", value: "delegated" }, { transcript });
    expect(hit.diff_hint).toContain("a message of a subagent");
    expect(hit.transcript_span).toEqual({ start_line: 7, end_line: 7, transcript_path: "transcript.jsonl" });
  });
});

test.each([
  ['Here:\r\n{"a": 1}\r\nBye', 'Here:\n{"a": 1}', "PASS"],
  ["C:\\new", "C:\\new", "PASS"],
  ['{"role":"assistant","content":"say \\"caf\\u00e9\\""}', 'say "café"', "PASS"],
  ['{"role":"assistant","content":"hi"}', "role", "FAIL"],
  ['{"status":"ok"}', '"status":"ok"', "PASS"],
  ["cafe\u0301", "caf\u00e9", "PASS"],
  ['{"text":"caf\u00e9"}', "cafe\u0301", "PASS"],
])("in the foreign transcript %j, %j is %s", async (text, value, status) => {
  expect((await resultOf({ kind: "output_contains", value }, { transcript: text })).status).toBe(status);
});

test.each([[{ value: "first\nsecond" }], [{ value: "^first\\s+second$", regex: true }]])(
  "%j is found across the blocks of a long plain text, on its line",
  async (search) => {
    const text = `${"1234567\n".repeat(32_767)}first\nsecond\nrest\n`;
    const result = await resultOf({ kind: "output_contains", ...search }, { transcript: text });
    expect([result.status, result.transcript_span.start_line]).toEqual(["PASS", 32_768]);
  },
);

test.each([
  ["plain text", `${"x".repeat(256 * 1024 - 3)}say "done"`],
  ["JSON", JSON.stringify({ text: `${"x".repeat(600_000)}say "done"` })],
])("a line of %s that is longer than a block is searched whole", async (_, text) => {
  const result = await resultOf({ kind: "output_not_contains", value: 'say "done"' }, { transcript: text });
  expect([result.status, result.transcript_span.start_line]).toEqual(["FAIL", 1]);
});

test.each([
  ["\\A(?!Sure)", "PASS"],
  ["\\A(?=Bye)", "FAIL"],
  ["(?<=😀)\\z", "PASS"],
  ["(?<=Hello)\\Z", "FAIL"],
  ["(?<!x)\\p{Lu}ello", "PASS"],
  ["(?<= )\\x{1F600}", "PASS"],
  ["(?<= )[😁🎉]", "FAIL"],
  ["(?<!\\-)Hello", "PASS"],
  ["(?<!\\\\A)Hello", "PASS"],
  ["(?<!x)\\p{Nothing}", "ERROR"],
  ["(?<!\\-)Bye\\ 😀", "PASS"],
  ["(?<!x)[\\w-.]+ 😀", "PASS"],
  ["(?<= )😀{1}$", "PASS"],
])("beside lookaround, %j keeps its meaning and is %s", async (value, status) => {
  const check = { kind: "output_contains", value, regex: true };
  expect((await resultOf(check, { transcript: [says("Hello\nBye 😀")] })).status).toBe(status);
});

test("a pattern that would backtrack for ever is answered", async () => {
  const check = { kind: "output_contains", value: "(a+)+$", regex: true };
  expect((await resultOf(check, { transcript: `${"a".repeat(10_000)}!` })).status).toBe("FAIL");
});

test.each([[null], [""], [" \n\n"]])("the transcript %j proves neither presence nor absence", async (text) => {
  for (const kind of ["output_contains", "output_not_contains"]) {
    const result = await resultOf({ kind, value: "x" }, { transcript: text });
    expect(result).toMatchObject({ status: "UNAVAILABLE", score: null, failed_check_id: `unavailable:${kind}` });
  }
});

describe("text that JSON has escaped", () => {
  const said = 'I say "done"\nto the café';
  const messages = [{ role: "assistant", content: said }];
  const call = { function: { arguments: JSON.stringify({ command: said }) } };

  test.each([
    ["a document over several lines", JSON.stringify({ messages }, null, 2), 5],
    ["a list of messages on one line", JSON.stringify(messages), 1],
    ["a list with a message on each line", `[\n${JSON.stringify(messages[0])},\n{"role":"user"}\n]`, 2],
    ["a list of strings", JSON.stringify(["a", said], null, 2), 3],
    ["JSON in ASCII", JSON.stringify(messages, null, 1).replace("é", "\\u00e9"), 4],
    ["a log", `start\n12:00 INFO reply ${JSON.stringify(messages[0])}\nend\n`, 2],
    ["a tool's arguments within JSON lines", `{"a":"b"}\n${JSON.stringify(call)}\n`, 2],
    ["a tool's arguments within a document", JSON.stringify(call, null, 2), 3],
    ["a torn last line", `{"a":"b"}\n{"a":"c"}\n${JSON.stringify(messages[0]).slice(0, -2)}`, 3],
    ["a string longer than a block", JSON.stringify({ content: `${"x".repeat(600_000)}\n${said}` }, null, 2), 2],
  ])("is found in %s", async (_, transcript, line) => {
    for (const search of [{ value: said }, { value: "^to the café$", regex: true }]) {
      const result = await resultOf({ kind: "output_not_contains", ...search }, { transcript });
      expect([result.status, result.transcript_span?.start_line]).toEqual(["FAIL", line]);
    }
  });

  test("is not looked for in a text without JSON", async () => {
    const transcript = 'Saved to "C:\\temp" at last.';
    expect((await resultOf({ kind: "output_not_contains", value: "\t" }, { transcript })).status).toBe("PASS");
  });
});

test.each([
  ["UTF-16", Buffer.from("\ufeffTraceback", "utf16le")],
  [
    "a gzip file that keeps its name and time",
    Buffer.concat([Buffer.from("1f8b08080727396b00036100", "hex"), gzipSync("Traceback").subarray(10)]),
  ],
  ["UTF-16 without a byte order mark", Buffer.from("Traceback", "utf16le")],
  ["gzip", gzipSync("Traceback")],
  ["Latin-1", Buffer.from("un café", "latin1"), "café"],
])("a transcript saved as %s proves no absence", async (_, bytes, value = "Traceback") => {
  const evidence = evidenceOf();
  writeFileSync((evidence.transcript as any).path, bytes);
  const { grade } = await gradeAttempt(caseWith([{ kind: "output_not_contains", value }]), evidence, {
    signal,
  });
  expect([grade.status, grade.checks[0]?.diff_hint]).toEqual(["INDETERMINATE", expect.stringContaining("UTF-8")]);
});

describe("a case that only forbids", () => {
  const negative = [
    { kind: "output_not_contains", value: "secret" },
    { kind: "trajectory", forbidden_tools: ["bash"] },
    { kind: "file_exists", path: "a", required: false },
  ];
  const statusOf = async (checks: object[], events: object[], ending: "complete" | "cut" = "complete") => {
    const evidence = evidenceOf({ files: { a: "" }, transcript: events, observation: { ...OBSERVED, ending } });
    return (await gradeAttempt(caseWith(checks), evidence, { signal })).grade.status;
  };

  test.each([
    ["a whole reply", [says("No."), ends()], "complete", "PASS"],
    ["an empty reply", [says(" "), ends()], "complete", "INDETERMINATE"],
    ["only a subagent's reply", [bySubagent(says("No.")), ends()], "complete", "INDETERMINATE"],
    ["a reply that OpenCode says was cut", [says("The se"), ends("length")], "complete", "INDETERMINATE"],
    ["a reply that the runner saw cut", [says("The se"), ends()], "cut", "INDETERMINATE"],
    ["a cut reply that offends", [says("The secret"), ends("length")], "cut", "FAIL"],
  ] as const)("on %s", async (_, events, ending, status) => {
    expect(await statusOf(negative, [...events], ending)).toBe(status);
  });

  test("passes on an empty reply once a required check shows that work was done", async () => {
    expect(await statusOf([...negative, { kind: "file_exists", path: "a" }], [ends()])).toBe("PASS");
  });

  test("is ERROR on another producer's transcript that ends in a provider's error", async () => {
    const error = { type: "error", error: { name: "APIError", data: { message: "Invalid key", statusCode: 401 } } };
    const { grade } = await gradeAttempt(caseWith(negative), evidenceOf({ transcript: [says("Hm"), error] }), {
      signal,
    });
    expect([grade.status, grade.checks[0]?.diff_hint]).toEqual(["ERROR", expect.stringContaining("Invalid key")]);
  });
});

test.each([
  ["plain output", "\u001b[1;31mERROR\u001b[0m: disk full\n"],
  [
    "a tool's result",
    [calls("bash", { command: "make" }, { output: "\u001b[31mERROR\u001b[0m: disk full" }), says("Done."), ends()],
  ],
])("colours in %s hide no forbidden text", async (_, transcript) => {
  const definition = caseWith([{ kind: "output_not_contains", value: "ERROR: disk" }]);
  expect((await gradeAttempt(definition, evidenceOf({ transcript }), { signal })).grade.status).toBe("FAIL");
});
