import * as z from "zod";
import { clipValue, defineKind, propose, quoted } from "../check-kind.ts";
import { fileSource } from "../checked-file.ts";
import { anyText, checkSchema, flag, text, withoutFinalNewlines } from "../fields.ts";
import { runJq } from "../json/jq.ts";
import { withChangedScripts } from "../shell/changed-scripts.ts";
import { type CommandResult, parsePipeline, runPipeline, type Stage } from "../shell/pipeline.ts";
import { recordedOutput, runUnsafeCommand } from "../shell/unsafe-command.ts";
import { compilePattern, type Finder, timeLimitFor } from "../text/pattern.ts";

const fields = checkSchema("shell", {
  cmd: text.describe("A pipeline of jq, printf and wc -l; with `unsafe_shell`, any command"),
  unsafe_shell: flag.optional().describe("Run `cmd` in a real, confined shell"),
  allow_changed: flag.optional().describe("The agent may change the scripts that `cmd` runs"),
  expect_regex: anyText.optional().describe("A regular expression that some line of the output matches"),
  expect_min: z.number("must be a number").optional().describe("The output is a number, at least this"),
  expect_exact: anyText.optional().describe("The whole output, apart from final newlines"),
  expect_exact_lines: z
    .array(anyText, "must be a list, such as [a, b]")
    .optional()
    .describe("The output's lines, apart from white space at their ends"),
});
type ShellSpec = z.infer<typeof fields>;

export const shell = defineKind({
  schema: fields.refine(
    (spec) => expectationsOf(spec).length > 0,
    "needs one of `expect_regex`, `expect_min`, `expect_exact` and `expect_exact_lines`",
  ),
  subject: ({ cmd }) => cmd,
  describe: ({ cmd }) => `output of ${quoted(cmd)}`,
  reads(spec) {
    const stages = safeStages(spec, true);
    if (!stages) return ["shell"];
    return stages.flatMap((stage) => (stage.program === "jq" && stage.file ? [fileSource(stage.file)] : []));
  },
  needs: { shell: ({ cmd, unsafe_shell }, allowUnsafe) => (unsafe_shell || allowUnsafe ? cmd : undefined) },
  compile: (spec, { allowUnsafeShell = false }) => compile(spec, allowUnsafeShell),
  async gather(spec, context): Promise<CommandResult | undefined> {
    const { allowUnsafeShell = false, shell } = context.services;
    // Where nothing can run, a recorded output shows that the run which sealed it allowed the command.
    const allowed = allowUnsafeShell || (!shell && recordedOutput(spec.cmd, context) !== undefined);
    return safeStages(spec, allowed) ? undefined : runUnsafeCommand(spec.cmd, context);
  },
  async grade(spec, context, fromShell: CommandResult | undefined) {
    const expectations = expectationsOf(spec);
    const expected = expectations.map(({ description }) => description).join(" and ");
    const result = fromShell ?? (await runPipeline(safeStages(spec, false) ?? [], context));
    if ("failure" in result) {
      // A faulty check must not read as the agent's failure.
      await compile(spec, true);
      return { status: "FAIL", expected, actual: "no output", hint: result.failure };
    }

    const output = withoutFinalNewlines(result.output.replaceAll("\r\n", "\n"));
    const actual = clipValue(output);
    for (const { holds, miss, looseFix, description } of expectations) {
      if (await holds(output)) continue;
      const hint = `${output === "" ? "the empty output" : `the output ${quoted(output)}`} ${miss}`;
      const instruction = `Make \`${spec.cmd}\` print what is expected.`;
      const proposal = propose(looseFix ?? "shell_exact_match", instruction, description, looseFix ? "medium" : "high");
      return { status: "FAIL", expected, actual, hint, proposal };
    }
    const passed = { status: "PASS", expected, actual } as const;
    return fromShell && !spec.allow_changed ? withChangedScripts(passed, spec.cmd, context) : passed;
  },
});

/** Throws if a filter or the pattern does not compile. */
async function compile(spec: ShellSpec, allowUnsafe: boolean): Promise<void> {
  const stages = safeStages(spec, allowUnsafe) ?? [];
  for (const stage of stages) if (stage.program === "jq") await runJq("", stage.filter, []);
  if (spec.expect_regex) await compileLinePattern(spec.expect_regex);
}

/** Nothing if the command is for a real shell. Throws if it needs one and may not have it. */
function safeStages({ cmd, unsafe_shell }: ShellSpec, allowUnsafe: boolean): Stage[] | undefined {
  if (unsafe_shell) return undefined;
  const parsed = parsePipeline(cmd);
  if ("stages" in parsed) return parsed.stages;
  if (allowUnsafe) return undefined;
  throw new Error(`${quoted(cmd)} cannot run without a shell: ${parsed.refused}. Add \`unsafe_shell: true\`.`);
}

interface Expectation {
  description: string;
  holds(output: string): boolean | Promise<boolean>;
  /** Completes "the output … ". */
  miss: string;
  /** The kind of fix to propose where the output may vary. */
  looseFix?: string;
}

function expectationsOf(spec: ShellSpec): Expectation[] {
  const { expect_regex: regex = "", expect_min: min, expect_exact: exact, expect_exact_lines: lines } = spec;
  const expectations: (Expectation | false)[] = [
    regex !== "" && {
      description: `regex ${regex}`,
      holds: (output) => someLineMatches(output, regex),
      miss: `does not match ${quoted(regex)}`,
      looseFix: "shell_regex_match",
    },
    min !== undefined && {
      description: `min ${min}`,
      holds: (output) => /^-?\d+(\.\d+)?$/.test(output.trim()) && Number(output) >= min,
      miss: `is not a number of at least ${min}`,
      looseFix: "shell_min_count",
    },
    exact !== undefined && {
      description: `exactly ${exact}`,
      holds: (output) => output === exact,
      miss: `is not ${exact === "" ? "empty" : quoted(exact)}`,
    },
    lines !== undefined && {
      description: `lines ${JSON.stringify(lines)}`,
      holds: (output) => tidyLines(output.split("\n")) === tidyLines(lines),
      miss: `is not ${quoted(lines.join("\n"))}`,
    },
  ];
  return expectations.filter((expectation) => expectation !== false);
}

/** As in `grep -E`, `\<` and `\>` are the edges of a word. */
function compileLinePattern(regex: string): Promise<Finder> {
  return compilePattern(regex.replace(/\\./gs, (pair) => (pair === "\\<" || pair === "\\>" ? "\\b" : pair)));
}

async function someLineMatches(output: string, regex: string): Promise<boolean> {
  const find = await compileLinePattern(regex);
  return timeLimitFor(regex)(() => output.split("\n").some((line) => find(line) >= 0));
}

function tidyLines(lines: readonly string[]): string {
  const trimmed = lines.map((line) => line.trimEnd());
  return trimmed.join("\n").trimEnd();
}
