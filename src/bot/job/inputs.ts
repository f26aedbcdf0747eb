import { join } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { Refusal } from "../../model/problem.ts";
import { parseShard } from "../../suite/selection.ts";
import { Config, Mode } from "../../suite/settings/config-schema.ts";
import { readNamed } from "../../suite/settings/variables.ts";
import { readText } from "../../system/files.ts";
import { packageRoot } from "../../system/package-root.ts";

const MAX_MATRIX_JOBS = 256;

const text = z.string().optional();
const amount = z.number().min(0);
const list = (separator: RegExp) =>
  text.transform((all = "") => all.split(separator).flatMap((item) => item.trim() || []));

const shard = z
  .string()
  .refine((written) => (parseShard(written)?.count ?? Number.POSITIVE_INFINITY) <= MAX_MATRIX_JOBS, {
    error: `I/N, with I from 1 to N and N at most ${MAX_MATRIX_JOBS}`,
  })
  .transform(parseShard);

/** An input that is not optional here has its default in action.yml. For the others, the config or the event decides. */
export const InputSchema = z.object({
  command: z.enum(["auto", "run", "grade", "ab", "rebaseline", "plan", "merge", "respond", "report"]),
  skill: list(/[,\n]/),
  case: list(/[,\n]/),
  tag: list(/[,\n]/),
  allChanged: z.boolean().optional(),
  model: Config.shape.model,
  runner: Config.shape.runner,
  mode: Mode.optional(),
  sampling: Config.shape.sampling,
  concurrency: Config.shape.concurrency,
  budgetUsd: amount,
  reuse: z.boolean().optional(),
  explain: z.union([z.int().min(0), z.boolean().transform(Number)], { error: "a whole number, 0 or more, or false" }),
  isolation: z.enum(["required", "none"]).optional(),
  strict: z.boolean(),
  failOnRegression: z.boolean(),
  existingFailures: z.enum(["block", "report"]),
  gateChanges: z.enum(["block", "report"]),
  ownDecisions: z.boolean(),
  comment: z.boolean(),
  commentKey: z
    .string()
    .regex(/^[\w-]{0,64}$/, { error: "at most 64 letters, digits, _ or -" })
    .optional(),
  report: list(/\n/),
  retentionDays: z.int().min(1),
  shards: z.int().min(1).max(MAX_MATRIX_JOBS),
  shard: shard.optional(),
  manifest: list(/\n/),
  artifact: text,
  base: text,
  candidate: text,
  baseModel: text,
  candidateModel: text,
  baseRunner: Config.shape.runner,
  candidateRunner: Config.shape.runner,
  warnCostIncreasePct: amount.optional(),
  acceptModelChange: z.boolean(),
  opencodeVersion: Config.shape.opencode_version,
});

export type ActionInputs = ReturnType<typeof readInputs>;
export type ActionCommand = Exclude<ActionInputs["command"], "auto">;

/** `source` gives an input's trimmed text, or "" when it is unset. */
export function readInputs(source: (name: string) => string) {
  // The runner gives a default only to an input that is left out, not to one whose expression is empty.
  const declared: Record<string, { default?: string }> = parse(readText(join(packageRoot(), "action.yml"))).inputs;
  const textOf = (field: string) => source(inputName(field)) || declared[inputName(field)]?.default;
  const given = readNamed(InputSchema, textOf, "The input", { asTyped: inputName });
  const { skill: skills, case: cases, tag: tags, allChanged, commentKey: key = "", ...others } = given;
  const isNamed = skills.length + cases.length + tags.length > 0;
  if (isNamed && allChanged) {
    const fix = "It must be left out when `skill`, `case` or `tag` is given.";
    throw new Refusal({ message: "The input `all-changed` is true.", fix });
  }
  const unnamed: "all" | "affected" = allChanged === false ? "all" : "affected";
  return { ...others, key, selection: isNamed ? { skills, cases, ...(tags.length > 0 && { tags }) } : unnamed };
}

export function inputName(field: string): string {
  return field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}
