import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { canonicalJson } from "../../src/evidence/digest.ts";
import { describeProblem } from "../../src/model/problem.ts";
import { parseCase } from "../../src/suite/cases/parse.ts";
import { parseJson, parseYaml } from "../../src/suite/syntax/parse-text.ts";
import { PROJECT_ROOT } from "../support/scratch.ts";
import { CHECKS, caseFile } from "./project.ts";

const sample = (path: string) => readFileSync(join(PROJECT_ROOT, "fixtures/format-0.5", path), "utf8");
const SAMPLE = sample("skills/release-notes/evals/cases/notes-quality.yaml");

function parsed(text: string) {
  const result = parseCase(text, "c.yaml");
  if ("problems" in result) throw new Error(result.problems.map(describeProblem).join("\n"));
  return result;
}

function problems(text: string) {
  const result = parseCase(text, "c.yaml");
  return "problems" in result ? result.problems.map(describeProblem).join("\n") : "none";
}

const withCheck = (check: string) => `id: a\nprompt: Go.\nchecks:\n  - ${check.replaceAll("\n", "\n    ")}\n`;

describe("a well-formed case", () => {
  test("keeps its prompt and checks as the 0.5 tool hashed them", () => {
    const { document, prompt, checks } = parsed(SAMPLE).definition;
    expect(canonicalJson(document.checks)).toBe(sample("extra/notes-quality.rubric-input.txt"));
    expect(`${JSON.stringify(document.prompt)}\n`).toBe(sample("extra/notes-quality.prompt-input.txt"));
    expect(prompt).toMatch(/nothing else\.$/);
    expect(checks.map(({ line }) => line).slice(0, 3)).toEqual([12, 15, 20]);
  });

  test.each([
    [
      "",
      { evalType: "regression", compareToBaseline: true, sampling: { mode: "unset" }, runner: { name: "opencode" } },
    ],
    ["compare_to_baseline: false\n", { compareToBaseline: true }],
    ["eval_type: capability\n", { compareToBaseline: false }],
    ["eval_type: product\ncompare_to_baseline: yes\n", { compareToBaseline: true }],
    ["mode: prose\n", { sampling: { mode: "single" } }],
    ["mode: adaptive\nratchet: true\n", { sampling: { mode: "adaptive" }, ratchet: true }],
    ["mode: stochastic\n", { sampling: { samples: 5, passThreshold: 5, passK: 3 }, temperature: undefined }],
    ['mode: stochastic\nsamples: "2"\npass_threshold: 0\n', { sampling: { samples: 2, passThreshold: 2, passK: 2 } }],
    ["mode: stochastic\nci_gate: lower_bound\nci_required_rate: 0.4\n", { sampling: { requiredRate: 0.4 } }],
    [
      "mode: stochastic\nreliability_gate: {metric: pass_power_k, minimum: 0.2, confidence: lower}\n",
      { sampling: { reliabilityGate: { metric: "pass_power_k", minimum: 0.2 } } },
    ],
    [
      "budget: {max_seconds: 30, max_tokens: 900}\ntemperature: 0\n",
      { maxSeconds: 30, maxTokens: 900, temperature: 0 },
    ],
    ["runner: command\nrunner_config:\n  command: ./go.sh\n", { runner: { name: "command", command: "./go.sh" } }],
    ["known_failure: the parser is old\n", { knownFailure: "the parser is old" }],
    ["known_failure: false\n", { knownFailure: undefined }],
    ["model:\nsetup:\n  fixtures:\n", { model: undefined }],
    ["env: {LEVEL: 1.10, DEBUG: true}\n", { env: { LEVEL: "1.10", DEBUG: "true" } }],
  ])("reads %j", (extra, expected) => {
    const { definition, warnings } = parsed(caseFile("a", extra));
    expect(definition).toMatchObject(expected);
    expect(warnings).toEqual([]);
  });

  test("a number where text is expected means the text as written", () => {
    const { definition } = parsed(
      withCheck("kind: shell\ncmd: printf x\nexpect_exact: 1.10\nexpect_exact_lines: [007, 3]\nweight: 1.50"),
    );
    expect(definition.checks[0]).toMatchObject({
      weight: 1.5,
      spec: { expect_exact: "1.10", expect_exact_lines: ["007", "3"] },
    });
    expect(definition.document.checks).toMatchObject([
      { expect_exact: "1.10", expect_exact_lines: ["007", 3], weight: 1.5 },
    ]);
    expect(parsed(caseFile("007")).definition.id).toBe("007");
  });

  test("`null` is text in an expectation, and leaves any other key out", () => {
    const text = withCheck("kind: shell\ncmd: printf x\nexpect_exact: null\nexpect_regex:\nlabel: null");
    expect(parsed(text).definition.checks[0]?.spec).toEqual({ kind: "shell", cmd: "printf x", expect_exact: "null" });
  });

  test.each([
    ["a byte order mark", `\uFEFF${SAMPLE}`],
    ["CRLF", SAMPLE.replaceAll("\n", "\r\n")],
    ["CR", SAMPLE.replaceAll("\n", "\r")],
    ["document markers", `---\n${SAMPLE}---\n`],
    ["no final newline", SAMPLE.trimEnd()],
    ["JSON syntax", JSON.stringify(parse(SAMPLE), null, "\t")],
  ])("%s makes no difference", (_, text) => {
    expect(parsed(text).definition.document).toEqual(parse(SAMPLE));
  });

  test("anchors and merges are expanded, and the merging check's own keys win", () => {
    const text = `id: a\nx-base: &base {kind: file_exists, path: a, weight: 2}\nchecks:\n  - *base\n  - {<<: *base, path: b}\n`;
    expect(parsed(text).definition.checks).toMatchObject([
      { id: "file_exists:a", weight: 2, line: 4 },
      { id: "file_exists:b", weight: 2, line: 5 },
    ]);
  });

  test.each([
    ["owner: docs\n", "c.yaml:3: Unknown key `owner`."],
    ["samples: 9\n", "c.yaml:3: `samples` has no effect here. Add `mode: stochastic`"],
    ["mode: careful\n", "c.yaml:3: Unknown mode `careful`."],
  ])("warns of %j", (extra, warning) => {
    expect(parsed(caseFile("a", extra)).warnings.map(describeProblem)).toEqual([expect.stringContaining(warning)]);
  });
});

describe("a malformed case is told by file, line and fix", () => {
  test.each([
    [withCheck("kind: output_contains\ntext: hi"), /c\.yaml:5: .*text.*Did you mean `value`/],
    [caseFile("a").replace("checks:", "asserts:"), /c\.yaml:3: Unknown key `asserts`.*under `checks`/],
    [withCheck("kind: metric_score\nfile: m\npath: .a\nminimun: 0.5"), /c\.yaml:7: .*minimun.*Did you mean `minimum`/],
    [withCheck("kind: jq_path_contains\nfile: m\npath: .a\ncontains: []"), /c\.yaml:7: `contains`/],
    [
      withCheck("kind: metric_score\nfile: m\npath: .a\nminimum: 1.5"),
      /c\.yaml:7: `minimum` must be a number from 0 to 1/,
    ],
    [withCheck("kind: file_exists\npath: a\nrequired: no"), /c\.yaml:3: Every check is optional/],
    ["id: a\nchecks: []\n", /c\.yaml:2: `checks` is empty/],
    [`prompt: Go.\n${CHECKS}`, /`id` is missing/],
    [caseFile("../up"), /c\.yaml:1: `id` is "\.\.\/up"\. It must be/],
    [caseFile("a", "promt: x\n"), /c\.yaml:3: .*Did you mean `prompt`/],
    [caseFile("a", "setup:\n  fixture: {}\n"), /c\.yaml:4: .*Did you mean `fixtures`/],
    [caseFile("a", "fixtures: {a: b}\n"), /c\.yaml:3: .*Put it under `setup`/],
    [caseFile("a", "eval_type: smoke\n"), /c\.yaml:3: .*`regression` or `capability` or `product`/],
    [caseFile("a", "mode: stochastik\n"), /c\.yaml:3: .*Did you mean `stochastic`/],
    [caseFile("a", "mode: stochastic\nsamples: 0\n"), /c\.yaml:4: `samples` is 0\. It must be at least 1/],
    [caseFile("a", "mode: stochastic\npass_threshold: 6\n"), /c\.yaml:4: .*only 5 samples/],
    [caseFile("a", "mode: stochastic\nci_gate: lower_bound\n"), /c\.yaml:4: .*Add `ci_required_rate`/],
    [caseFile("a", "ratchet: true\n"), /c\.yaml:3: .*Add `mode: adaptive`/],
    [caseFile("a", "runner: command\n"), /c\.yaml:3: .*no command/],
    [caseFile("a", "env: {A-B: c}\n"), /c\.yaml:3: .*variable name/],
    [caseFile("a", "prompt: Again.\n"), /c\.yaml:3: `prompt` is given twice, first on line 2/],
    [caseFile("a", "description: Note: this\n"), /c\.yaml:3: This is not valid YAML.*quotes/],
    [caseFile("a", "description: !important thing\n"), /c\.yaml:3: This is not valid YAML.*quotes/],
    [caseFile("a", "description: *bold*\n"), /c\.yaml:3: .*names no anchor/],
    [caseFile("a", "setup:\n\tfixtures: {}\n"), /c\.yaml:4: .*Indent with spaces/],
    [`${caseFile("a")}---\n${caseFile("b")}`, /c\.yaml:6: A second YAML document/],
    [`\`\`\`yaml\n${caseFile("a")}\`\`\`\n`, /c\.yaml:1: .*Markdown code fence/],
    [caseFile("a").replace("prompt: ", "prompt:\u00a0"), /c\.yaml:2: .*no-break spaces/],
    [`${caseFile("a")}]]]`, /c\.yaml:6: This is not valid YAML/],
    ["", /c\.yaml:1: The content is empty/],
    ["a secret", /The content is plain text/],
  ])("%j", (text, expected) => {
    expect(problems(text)).toMatch(expected);
  });

  test("aliases that expand past the size limit are refused", () => {
    const levels = Array.from({ length: 12 }, (_, n) => `x-${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]\n`);
    expect(problems(`x-0: &a0 ha\n${levels.join("")}${caseFile("a")}`)).toMatch(/aliases expanded.*10 MB/);
  });

  test.each([
    ["brackets", `tags: ${"[".repeat(100)}${"]".repeat(100)}\n`],
    ["more brackets than the stack holds", `tags: ${"[".repeat(20_000)}${"]".repeat(20_000)}\n`],
    ["aliases", `x-0: &a0 x\n${Array.from({ length: 100 }, (_, n) => `x-${n + 1}: &a${n + 1} [*a${n}]\n`).join("")}`],
  ])("nesting by %s is refused", (_, extra) => {
    expect(problems(caseFile("a", extra))).toMatch(/limit of 64 levels/);
  });
});

describe("with seeded random input", () => {
  const runs = { seed: 20, numRuns: 300 };

  test("a damaged case is parsed or refused with a line, and never throws", () => {
    const pieces = fc.constantFrom(..."&*!|>:-#[]{}'\"\t\n ?,%0", "<<: ", "&a ", "*a", "__proto__: ", "null", "\0");
    const edits = fc.array(fc.tuple(fc.nat(SAMPLE.length), fc.nat(12), pieces), { minLength: 1, maxLength: 4 });
    const isHandled = (changes: [number, number, string][]) => {
      const text = changes.reduce((all, [at, cut, piece]) => all.slice(0, at) + piece + all.slice(at + cut), SAMPLE);
      const result = parseCase(text, "c.yaml");
      return (
        "definition" in result || (result.problems.length > 0 && result.problems.every(({ line = 0 }) => line >= 1))
      );
    };
    fc.assert(fc.property(edits, isHandled), runs);
  });

  test("both readers give back any JSON value", () => {
    const readsBack = (value: unknown) => {
      const json = JSON.stringify(value);
      expect(JSON.stringify(parseJson(json, "f").value)).toBe(json);
      expect(JSON.stringify(parseYaml(JSON.stringify(value, null, 2), "f").value)).toBe(json);
      expect(JSON.stringify(parseYaml(stringify(JSON.parse(json)), "f").value)).toBe(json);
    };
    fc.assert(fc.property(fc.jsonValue({ maxDepth: 4, stringUnit: "binary" }), readsBack), runs);
  });
});
