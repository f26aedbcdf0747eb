import * as z from "zod";
import type { Vote } from "../../model/evidence.ts";
import { defineKind, type Finding, type GatheringContext, withoutTranscript } from "../check-kind.ts";
import { fileSource, findCheckedFile } from "../checked-file.ts";
import { checkSchema, plainPath, text, workdirPath } from "../fields.ts";
import { collectVotes, countVotes } from "../judge/panel.ts";
import { sourceDigestTask } from "../judge/view.ts";

const DEFAULT_VOTES = 3;

const schema = checkSchema("llm_judge", {
  rubric: text.describe("The statement that must hold"),
  target_file: workdirPath.optional().describe("Judge this workdir file, not the whole attempt"),
  samples: z
    .int("must be a whole number from 1 to 99")
    .min(1)
    .max(99)
    .optional()
    .describe("How many votes to take (default 3)"),
  judge_model: text.optional().describe("The judge, as provider/model"),
});
type Spec = z.infer<typeof schema>;

/** The votes on each statement about one artifact, or what all of them find without a vote. */
type JudgeOutcome = Map<string, Vote[]> | Omit<Finding, "expected">;

/** The checks of an attempt that share an artifact and a model are heard together, when the first is graded. */
const hearings = new WeakMap<GatheringContext, Map<string, Promise<JudgeOutcome>>>();

export const llmJudge = defineKind({
  schema,
  subject: ({ rubric }) => [...rubric].slice(0, 60).join(""),
  describe: ({ rubric }) => rubric,
  reads: ({ target_file }) => [target_file === undefined ? "transcript" : fileSource(target_file)],
  needs: { judge: (spec) => spec.judge_model },
  gather(spec, context): Promise<JudgeOutcome> {
    const held = hearings.get(context) ?? new Map<string, Promise<JudgeOutcome>>();
    // A file that a command has changed since is another artifact.
    const change = spec.target_file && context.changes.get(plainPath(spec.target_file));
    const key = JSON.stringify([hearingKey(spec, context), change]);
    const hearing = held.get(key) ?? hear(spec, context);
    hearings.set(context, held.set(key, hearing));
    return hearing;
  },
  grade(spec, _, outcome: JudgeOutcome) {
    const expected = spec.rubric;
    if (!(outcome instanceof Map)) return { ...outcome, expected };

    const samples = spec.samples ?? DEFAULT_VOTES;
    const votes = outcome.get(spec.rubric)?.slice(0, samples) ?? [];
    if (votes.length === samples) return { ...findingOf(votes), expected };
    const hint = "no judge was asked, and the evidence holds no sealed votes on this statement";
    return { status: "UNAVAILABLE", expected, actual: "no votes", hint };
  },
});

function modelOf(spec: Spec, { services }: GatheringContext): string | undefined {
  return spec.judge_model ?? services.judge?.model;
}

function hearingKey(spec: Spec, context: GatheringContext): string {
  return JSON.stringify([modelOf(spec, context), spec.target_file]);
}

async function hear(spec: Spec, context: GatheringContext): Promise<JudgeOutcome> {
  const found = spec.target_file === undefined ? undefined : findCheckedFile(context, spec.target_file);
  if (found && "absent" in found) return { status: "FAIL", actual: "file missing", hint: found.absent };
  const { definition, evidence, services } = context;
  const target = found && { path: plainPath(spec.target_file ?? ""), file: found.file };
  const source = { prompt: definition.prompt, evidence, target };
  const digest = await services.run(sourceDigestTask, source);
  if ("unavailable" in digest) return withoutTranscript(spec.kind, null, digest.unavailable);

  const key = hearingKey(spec, context);
  const specs = definition.checks.filter(({ kind }) => kind === spec.kind).map((check) => check.spec as Spec);
  const ungraded = specs.slice(specs.indexOf(spec));
  const wanted = new Map<string, number>();
  for (const { rubric, samples = DEFAULT_VOTES } of ungraded.filter((other) => hearingKey(other, context) === key)) {
    wanted.set(rubric, Math.max(samples, wanted.get(rubric) ?? 0));
  }
  const targetFile = spec.target_file ?? null;
  return collectVotes({ model: modelOf(spec, context), targetFile, source, sha: digest.sha, wanted }, context);
}

function findingOf(votes: Vote[]): Omit<Finding, "expected"> {
  const counts = countVotes(votes);
  const { majority_verdict: verdict, samples, pass_count, fail_count, null_count } = counts;
  const actual = `${pass_count} PASS, ${fail_count} FAIL, ${null_count} abstained`;
  const details = { judge: { ...counts, per_sample: votes } };
  const reason = votes.find((vote) => vote.verdict === verdict)?.reason;
  if (verdict === "PASS") return { status: verdict, actual, details };
  if (verdict === "FAIL") {
    return { status: verdict, actual, details, hint: `judge: ${reason || "FAIL"} (${fail_count} of ${samples} votes)` };
  }
  const hint = reason ? `judge: ${reason} (${null_count} of ${samples} votes abstained)` : "judge: the votes are tied";
  return { status: "ABSTAIN", actual, details, hint };
}
