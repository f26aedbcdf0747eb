import * as z from "zod";
import { toolRules } from "../src/grading/kinds/trajectory.ts";
import { CaseFields } from "../src/suite/cases/schema.ts";

const Statement = z.union([
  z.string().describe("A sentence for the judge, or a test such as `contains 'date'`."),
  z.looseObject({
    text: z.string().optional().describe("The statement."),
    type: z
      .string()
      .optional()
      .meta({ examples: ["semantic", "contains", "not_contains", "regex", "not_contains_pattern", "file_exists"] }),
    value: z
      .union([z.string(), z.number(), z.array(z.string())])
      .optional()
      .describe("What a typed statement looks for."),
    weight: z.number().positive().optional(),
  }),
]);

const Eval = z
  .looseObject({
    id: z.union([z.number(), z.string()]).describe("The case's name in results and baselines."),
    name: z.string(),
    prompt: z.string().describe("What the agent is asked."),
    query: z.string().describe("The prompt, as trigger files name it."),
    files: z.array(z.unknown()).describe("Input files or folders, relative to this file or to the skill."),
    ...CaseFields.pick({
      turns: true,
      user: true,
      max_turns: true,
      setup: true,
      check_files: true,
      network: true,
      mcp: true,
      tags: true,
      skip: true,
    }).shape,
    scaffold: z.string().describe("A starter project: a folder of `scaffolds/`, whose content becomes the workdir."),
    stage_files: z.boolean().describe("The workdir is a Git repository in which the input files are staged."),
    expectations: z.array(Statement).describe("Each statement is a check of its own."),
    assertions: z.array(Statement).describe("The same as `expectations`."),
    expected_output: z.string().describe("Judged where there are no statements; otherwise the judge is told it."),
    ground_truth: z.string().describe("The same as `expected_output`."),
    ...toolRules,
    known_failure: z.string().describe("Why the case fails today. It stays FAIL, but does not set the verdict."),
    should_trigger: z.boolean().describe("Whether the agent must load the skill, or must not."),
  })
  .partial();

/** The usual shapes, for completion in editors. The reader takes many more, so it does not parse by this. */
export const EvalsJson = z.union([
  z.looseObject({
    skill_name: z.string().optional(),
    preamble: z.string().optional(),
    evals: z.array(Eval).optional(),
  }),
  z.array(Eval),
]);
