import * as z from "zod";
import { canonicalJson } from "../../evidence/digest.ts";
import { clipValue, defineKind, type GradingContext, inline, propose } from "../check-kind.ts";
import { fileSource, readCheckedFile } from "../checked-file.ts";
import { checkSchema, fraction, text, workdirPath } from "../fields.ts";
import { runJq } from "../json/jq.ts";

type FileQuery = { file: string; path: string };

const queriesFile = {
  subject: ({ file, path }: FileQuery) => `${file}:${toJqFilter(path)}`,
  reads: ({ file }: FileQuery) => [fileSource(file)],
  compile: ({ path }: FileQuery) => runJq("", toJqFilter(path), []),
};

export const jqPathContains = defineKind({
  schema: checkSchema("jq_path_contains", {
    file: workdirPath.describe("A JSON file in the workdir"),
    path: text.describe("A jq filter that gives a list, or its items one by one"),
    contains: z
      .array(z.unknown(), "must be a list, such as [a, b]")
      .min(1, "must not be empty, because then any file would pass")
      .describe("Values that must all be among the items"),
  }),
  ...queriesFile,
  describe: ({ file, path, contains }) => `\`${toJqFilter(path)}\` of \`${file}\` contains ${listed(contains)}`,
  async grade({ file, path, contains: expected }, context) {
    const filter = toJqFilter(path);
    const result = await queryFile(context, file, filter);
    if ("absent" in result) return { status: "FAIL", expected, actual: "file missing", hint: result.absent };
    if ("error" in result) return { status: "FAIL", expected, actual: [], hint: result.error };

    const items = itemsOf(result.values);
    const present = new Set(items.map(canonicalJson));
    const missing = expected.filter((item) => !present.has(canonicalJson(item)));
    const actual = clipValue(items);
    if (missing.length === 0) return { status: "PASS", expected, actual };
    const instruction = `Have the skill put the missing values at ${filter} in ${file}.`;
    const proposal = propose("jq_path_missing_values", instruction, JSON.stringify(missing));
    return { status: "FAIL", expected, actual, hint: `\`${filter}\` lacks ${listed(missing)}`, proposal };
  },
});

export const metricScore = defineKind({
  schema: checkSchema("metric_score", {
    file: workdirPath.describe("A JSON file in the workdir"),
    path: text.describe("A jq filter that gives one number from 0 to 1"),
    minimum: fraction.optional().describe("The least score that passes; without it, any valid score does"),
  }),
  ...queriesFile,
  describe: ({ file, path }) => `score \`${toJqFilter(path)}\` of \`${file}\``,
  async grade({ file, path, minimum }, context) {
    const filter = toJqFilter(path);
    const expected = minimum === undefined ? "a score from 0 to 1" : `score >= ${minimum}`;
    const evidence = (status: string) => ({ evidence: { path: file, jq_path: filter, status } });
    const result = await queryFile(context, file, filter);
    if ("absent" in result) {
      const details = { passed: null, ...evidence("missing") };
      return { status: "UNAVAILABLE", expected, actual: null, hint: result.absent, details };
    }

    if ("error" in result) throw new Error(result.error);
    const score = result.values.length === 1 ? result.values[0] : result.values;
    if (typeof score !== "number" || score < 0 || score > 1) {
      const hint = `\`${filter}\` of \`${file}\` is not one number from 0 to 1`;
      return { status: "ERROR", expected, actual: clipValue(score), hint };
    }
    const measured = { expected, actual: score, score, details: evidence("measured") };
    if (minimum === undefined || score >= minimum) return { status: "PASS", ...measured };
    return { status: "FAIL", ...measured, hint: `score below minimum ${minimum}` };
  },
});

/** A leading `$` is JSONPath's way to write `.`. The rest of a query is jq. */
function toJqFilter(query: string): string {
  return query.replace(/^\$(\.|(?=\[)|$)/, ".");
}

type QueryResult = { values: unknown[] } | { error: string } | { absent: string };

async function queryFile(context: GradingContext, file: string, filter: string): Promise<QueryResult> {
  const content = readCheckedFile(context, file);
  // The filter is compiled even without a file, so that a faulty one does not read as the agent's failure.
  const { stdout, error } = await runJq("text" in content ? content.text : "", filter, ["-c"]);
  if ("absent" in content) return content;
  if (error !== undefined) return { error: `\`${filter}\` failed on \`${file}\`: ${error}` };
  const lines = stdout.split("\n").slice(0, -1);
  return { values: lines.map((line) => JSON.parse(line)) };
}

function itemsOf(values: unknown[]): unknown[] {
  if (values.length !== 1) return values;
  const [only] = values;
  if (only === null || only === false) return [];
  return Array.isArray(only) ? only : values;
}

function listed(items: unknown[]): string {
  return inline(items.map((item) => `\`${JSON.stringify(item)}\``).join(", "), 200);
}
