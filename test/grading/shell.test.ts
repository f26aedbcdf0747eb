import fc from "fast-check";
import { quote } from "shlex";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { runJq } from "../../src/grading/json/jq.ts";
import { parsePipeline } from "../../src/grading/shell/pipeline.ts";
import { timeLimit } from "../../src/grading/text/time-limit.ts";
import { resultOf } from "../support/grading.ts";

const files = {
  "notes.json": '{"version":"1.4.0","fixes":["parser","cache"],"env":"prod","n":2,"padded":"  a","blank":["",""]}',
  "my notes.json": '\ufeff{"a":1}\r\n',
  "lines.jsonl": '1\n{"a":2}\n',
  "broken.json": "{",
  "plain.txt": "one\r\ntwo\r\n",
};
const shell = (cmd: string, fields: object, services = {}) =>
  resultOf({ kind: "shell", cmd, ...fields }, { files }, services);

test.each([
  ["jq -r .version notes.json", { expect_exact: "1.4.0" }, "PASS"],
  ["jq -r .version notes.json", { expect_regex: "^1", expect_exact: "9" }, "FAIL"],
  ["jq -r .version notes.json", { expect_regex: "^9", expect_exact: "1.4.0" }, "FAIL"],
  ["jq -r .version notes.json", { expect_regex: "^[[:digit:]]\\.\\d\\>" }, "PASS"],
  ["jq -r .version notes.json", { expect_min: 1 }, "FAIL"],
  ["jq .version.x notes.json", { expect_regex: "[0-9]+" }, "FAIL"],
  ["jq .version.x notes.json | wc -l", { expect_exact: "0" }, "FAIL"],
  ["jq .a lines.jsonl", { expect_exact: "2" }, "FAIL"],
  ["jq . broken.json", { expect_exact: "" }, "FAIL"],
  ["jq . absent.json | wc -l", { expect_min: 0 }, "FAIL"],
  ["jq -r '.fixes[]' notes.json|wc -l", { expect_min: 2 }, "PASS"],
  ["jq -r '.fixes[]' notes.json | wc -l", { expect_min: 3 }, "FAIL"],
  ["jq -r '.fixes[]' notes.json", { expect_exact: "parsercache" }, "FAIL"],
  ["jq -r '.fixes[]' notes.json", { expect_exact: "parser\ncache\n" }, "PASS"],
  ["jq -r '.fixes[]' notes.json", { expect_exact_lines: ["parser", "cache"], expect_regex: "^cache$" }, "PASS"],
  ["jq -r '.fixes[]' notes.json", { expect_exact_lines: ["cache", "parser"] }, "FAIL"],
  ["jq -j '.fixes[]' notes.json", { expect_exact: "parsercache" }, "PASS"],
  ["jq -rc .fixes notes.json | jq --raw-output '.[0]' -", { expect_exact: "parser" }, "PASS"],
  ["jq -r .fixes notes.json", { expect_exact: '[\n  "parser",\n  "cache"\n]' }, "PASS"],
  ["jq -r .padded notes.json", { expect_exact: "  a" }, "PASS"],
  ["jq -r '.blank[]' notes.json | wc -l", { expect_exact: "2" }, "PASS"],
  ["jq '.n > 0 and (\"a;b\" | length) < 9' notes.json", { expect_exact: "true" }, "PASS"],
  ["jq -e '.n > 5' notes.json", { expect_exact: "false" }, "PASS"],
  ["jq -r .env notes.json", { expect_exact: "prod" }, "PASS"],
  ['jq .a "./my notes.json"', { expect_exact: "1" }, "PASS"],
  ["jq -Rr . plain.txt", { expect_exact: "one\ntwo" }, "PASS"],
  ["jq -s length lines.jsonl", { expect_exact: "2" }, "PASS"],
  ["jq -n empty", { expect_exact: "" }, "PASS"],
  ["printf '%s\\n' a b c | wc -l", { expect_exact: "3" }, "PASS"],
  ["printf '{\"a\":%d}' 7 | jq .a", { expect_min: 7 }, "PASS"],
  ["jq '.[' notes.json", { expect_regex: "." }, "ERROR"],
  ["jq . notes.json", { expect_regex: "(" }, "ERROR"],
  ["jq . absent.json", { expect_regex: "(" }, "ERROR"],
  ["jq '.[' absent.json", { expect_regex: "." }, "ERROR"],
  ["printf 12", { expect_regex: "^[0-9]{,3}$" }, "PASS"],
])("`%s` with %j is %s", async (cmd, fields, status) => {
  expect((await shell(cmd, fields)).status).toBe(status);
});

test.each([
  ["cat notes.json", /`cat` is not jq/],
  ["jq . notes.json; true", /unquoted ;/],
  ["jq . notes.json > out", /unquoted >/],
  ["jq . notes.json || true", /empty stage/],
  ["jq . $(pwd)", /unquoted \$\(/],
  ['printf %s "$(cat plain.txt)" | wc -l', /\$\(/],
  ["jq . *.json", /a glob or a variable/],
  ['jq . "$EVAL_WORKDIR/notes.json"', /a glob or a variable/],
  ["jq . ../notes.json", /not a relative path/],
  ["jq -n env", /uses `env`/],
  ["jq -n '$ENV.HOME'", /uses `\$ENV`/],
  ["jq --rawfile a b .", /at most one file/],
  ["jq -f notes.json", /not one of jq's/],
  ["jq '. notes.json", /not closed/],
  ["wc -l", /at the end of a pipeline/],
  ["jq . | jq . | jq . | jq . | jq .", /more than 4 stages/],
])("`%s` is refused, with no score", async (cmd, reason) => {
  const result = await shell(cmd, { expect_regex: "." });
  expect(result).toMatchObject({ status: "ERROR", score: null, diff_hint: expect.stringMatching(reason) });
});

describe("a command for a real shell", () => {
  const giving = (output: object) => ({
    shell: async () => ({ stdout: "", stderr: "", exitCode: 0, timedOut: false, ...output }),
  });

  test.each([
    [{ stdout: "a\n", stderr: "b\n" }, { expect_exact: "a\nb" }, "PASS"],
    [{ stdout: "0\n", stderr: "b\n", exitCode: 1 }, { expect_exact: "0" }, "PASS"],
    [{ exitCode: 1 }, { expect_exact: "" }, "PASS"],
    [{ stderr: "line 12: no such file", exitCode: 2 }, { expect_regex: "[0-9]+" }, "FAIL"],
    [{ stderr: "no such file", exitCode: 2 }, { expect_exact: "" }, "FAIL"],
    [{ stdout: "ok", exitCode: null, timedOut: true }, { expect_exact: "ok" }, "ERROR"],
  ])("that gives %j, with %j, is %s", async (output, fields, status) => {
    expect((await shell("make", { ...fields, unsafe_shell: true }, giving(output))).status).toBe(status);
  });

  test("needs no flag of its own once the operator allows all", async () => {
    const services = giving({ stdout: "ok" });
    expect((await shell("make", { expect_exact: "ok" }, services)).status).toBe("ERROR");
    expect((await shell("make", { expect_exact: "ok" }, { ...services, allowUnsafeShell: true })).status).toBe("PASS");
  });
});

test("jq's error shows no part of a value that it cut short", async () => {
  const { error } = await runJq('"sk-0123456789-0123456789-0123456789"', "{a: .} + .", []);
  expect(error).toBe("object and string cannot be added");
});

test("endless work is stopped at its limit", () => {
  const spin = () => {
    for (;;);
  };
  expect(() => timeLimit("The filter", 20)(spin)).toThrow("The filter was stopped at the limit of 0.02 s");
});

test("work in parts shares one limit", () => {
  const limited = timeLimit("The pattern", 200);
  const work = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 80);
  expect(() => [1, 2, 3, 4].map(() => limited(work))).toThrow("stopped at the limit of 0.2 s");
});

test("a filter that uses up jq's memory prints nothing, and jq works again", async () => {
  const printed = vi.spyOn(console, "error");
  onTestFinished(() => printed.mockRestore());
  await expect(runJq("", '"x" * 2000000000', ["-n"])).rejects.toThrow(/out of memory/);
  expect(printed).not.toHaveBeenCalled();
  expect((await runJq("1", ". + 1", [])).stdout).toBe("2\n");
});

test("the grammar never throws, and accepts no file outside the workdir", () => {
  const pieces = [
    "jq",
    "printf",
    "wc -l",
    " ",
    " ",
    ".",
    "|",
    "'",
    '"',
    "\\",
    "-r",
    "a",
    "/",
    "..",
    ";",
    "%",
    "$",
    "\n",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 10 }), (parts) => {
      const parsed = parsePipeline(`jq ${parts.join("")}`);
      if ("refused" in parsed) expect(parsed.refused).not.toBe("");
      else for (const stage of parsed.stages) expect((stage as any).file ?? "a").not.toMatch(/^\/|(^|\/)\.\.(\/|$)/);
    }),
    { seed: 5, numRuns: 3000 },
  );
});

test("any quoted word reaches its program as it is", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."a '\"\\|;&<>$(`\n%") }), (word) => {
      expect(parsePipeline(`printf %s ${quote(word)}`)).toEqual({ stages: [{ program: "printf", output: word }] });
    }),
    { seed: 6, numRuns: 1000 },
  );
});
