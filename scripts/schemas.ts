import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { GradingManifest } from "../src/evidence/manifest/format.ts";
import { CHECK_SCHEMAS } from "../src/grading/checks.ts";
import { Baseline } from "../src/model/results/baseline.ts";
import { Report } from "../src/model/results/report.ts";
import { CaseFields } from "../src/suite/cases/schema.ts";
import { Config } from "../src/suite/settings/config-schema.ts";
import { DEFAULTS } from "../src/suite/settings/settings.ts";
import { Variables } from "../src/suite/settings/variables.ts";
import { shapeOf } from "../src/suite/syntax/read-schema.ts";
import { formatJson, writeAtomically } from "../src/system/files.ts";
import { packageRoot } from "../src/system/package-root.ts";
import { EvalsJson } from "./evals-schema.ts";

const checks = z.array(z.union(CHECK_SCHEMAS)).min(1).describe(descriptionOf(CaseFields.shape.checks));

const SCHEMAS: Record<string, [title: string, schema: z.ZodType]> = {
  case: ["A case", CaseFields.extend({ checks })],
  config: ["The config", Config],
  evals: ["An evals.json or trigger file", EvalsJson],
  "grading-manifest": ["A grading manifest", GradingManifest],
  results: ["A run's results.json", Report],
  baseline: ["A baseline", Baseline],
};

const CONFIG_DEFAULTS: Record<string, unknown> = {
  "llm_judge.timeout_seconds": DEFAULTS.judge.timeoutSeconds,
  max_seconds: DEFAULTS.maxSeconds,
  sampling: DEFAULTS.sampling,
  "adaptive.pass_lead": DEFAULTS.adaptive.passLead,
  "promotion.days": DEFAULTS.promotion.days,
  "promotion.auto": DEFAULTS.promotion.auto,
  keep_runs: DEFAULTS.keepRuns,
};

/** Each JSON Schema, and each docs page with its reference tables, as it should be. By path from the project's top. */
export function generatedFiles(): Record<string, string> {
  const schemas = Object.entries(SCHEMAS).map(([name, [title, schema]]) => [
    `schemas/${name}.schema.json`,
    formatJson({ title: `eval-harness: ${title}`, ...z.toJSONSchema(schema, { io: "input", target: "draft-7" }) }),
  ]);
  const configRows = rowsOf(Config).map(([key, meaning]) => [
    key,
    CONFIG_DEFAULTS[key] === undefined ? "" : `\`${CONFIG_DEFAULTS[key]}\``,
    meaning,
  ]);
  return {
    ...Object.fromEntries(schemas),
    ...withTables("docs/cases.md", { fields: table(["Key", "Meaning"], rowsOf(CaseFields)) }),
    ...withTables("docs/configuration.md", {
      keys: table(["Key", "Default", "Meaning"], configRows),
      variables: table(["Variable", "Meaning"], rowsOf(Variables)),
    }),
  };
}

/** A row for each described key; a mapping without a description gives the rows of its own keys. */
function rowsOf(schema: z.ZodType, prefix = ""): [key: string, meaning: string][] {
  return Object.entries(shapeOf(schema) ?? {}).flatMap(([key, field]): [string, string][] =>
    descriptionOf(field) ? [[prefix + key, descriptionOf(field)]] : rowsOf(field, `${prefix}${key}.`),
  );
}

function descriptionOf(field: z.ZodType): string {
  const isWrapped = field instanceof z.ZodOptional || field instanceof z.ZodNonOptional;
  return field.description ?? (isWrapped ? descriptionOf(field.unwrap() as z.ZodType) : "");
}

function table(headings: string[], rows: string[][]): string {
  const lines = [headings, headings.map(() => "---"), ...rows.map(([key, ...rest]) => [`\`${key}\``, ...rest])];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function withTables(page: string, tables: Record<string, string>): Record<string, string> {
  const text = readFileSync(join(packageRoot(), page), "utf8").replace(
    /(<!-- generated: (\w+) -->\n).*?(<!-- end -->)/gs,
    (_, start, name, end) => `${start}${tables[name]}\n${end}`,
  );
  return { [page]: text };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of Object.entries(generatedFiles())) writeAtomically(join(packageRoot(), path), text);
}
