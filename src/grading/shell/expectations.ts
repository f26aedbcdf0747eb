import * as z from "zod";
import { quoted } from "../check-kind.ts";
import { anyText } from "../fields.ts";
import { compilePattern, type Finder, timeLimitFor } from "../text/pattern.ts";

export const expectationFields = {
  expect_regex: anyText.optional().describe("A regular expression that some line of the output matches"),
  expect_min: z.number("must be a number").optional().describe("The output is a number, at least this"),
  expect_exact: anyText.optional().describe("The whole output, apart from final newlines"),
  expect_exact_lines: z
    .array(anyText, "must be a list, such as [a, b]")
    .optional()
    .describe("The output's lines, apart from white space at their ends"),
};

interface Expectation {
  description: string;
  holds(output: string): boolean | Promise<boolean>;
  /** Completes "the output … ". */
  miss: string;
  /** The kind of fix to propose where the output may vary. */
  looseFix?: string;
}

export function expectationsOf(declared: z.infer<z.ZodObject<typeof expectationFields>>): Expectation[] {
  const { expect_regex: regex = "", expect_min: min, expect_exact: exact, expect_exact_lines: lines } = declared;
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
export function compileLinePattern(regex: string): Promise<Finder> {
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
