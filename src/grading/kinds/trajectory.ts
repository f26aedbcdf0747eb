import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { transcriptOf } from "../../evidence/transcript/outline.ts";
import { deriveTrajectory } from "../../evidence/transcript/trajectory.ts";
import type { TrajectoryEvent } from "../../model/evidence.ts";
import { defineKind, type Finding, type GradingContext, inline } from "../check-kind.ts";
import { fileSource, findCheckedFile } from "../checked-file.ts";
import { checkSchema, count, flag, text, textList, workdirPath } from "../fields.ts";
import { compilePattern } from "../text/pattern.ts";
import { callsOfTool, describeStep, orderBreaches } from "../tool-rules.ts";
import { readTrajectory, type TrajectoryTally, tallyTrajectory } from "../trajectory-tally.ts";

const DEFAULT_FILE = "trajectory.jsonl";
const expected = "declared trajectory rules satisfied";

const CALL_SHAPE = "must be like { tool: bash, matches: npm test }";

/** An eval file's case may have these too. */
export const toolRules = {
  required_tools: textList.optional().describe("Tools that must be called"),
  calls_in_order: z
    .array(
      z.strictObject({ tool: z.string(CALL_SHAPE).min(1, CALL_SHAPE), matches: text.optional() }, CALL_SHAPE),
      "must be a list",
    )
    .optional()
    .describe("Calls that must be made in this order. `matches` is a pattern on the call's input"),
};

const schema = checkSchema("trajectory", {
  file: workdirPath.optional().describe("Read the events from this workdir file, not from what the agent did"),
  required_events: textList.optional().describe("Event types that must occur"),
  required_skills: textList.optional().describe("Skills that must be loaded"),
  forbidden_skills: textList.optional().describe("Skills that must not be loaded"),
  allowed_tools: textList.optional().describe("The only tools that may be called, besides `skill`"),
  forbidden_tools: textList.optional().describe("Tools that must not be called"),
  ...toolRules,
  max_tool_calls: count.optional().describe("The most tool calls allowed"),
  max_retries: count.optional().describe("The most repeats of a failed call allowed"),
  verify_commands: textList.optional().describe("Shell commands that count as verifications, such as `npm test`"),
  require_verification: flag.optional().describe("A verification must be run"),
  require_successful_repair: flag.optional().describe("Each failed verification must be repaired and pass again"),
});
type Rules = z.infer<typeof schema>;

export const trajectory = defineKind({
  schema,
  subject: ({ file }) => file ?? DEFAULT_FILE,
  describe({ required_skills = [], forbidden_skills = [] }) {
    if (required_skills.length > 0) return `trajectory loads ${named(required_skills)}`;
    return forbidden_skills.length > 0 ? `trajectory does not load ${named(forbidden_skills)}` : "trajectory rules";
  },
  reads: ({ file }) => (file === undefined ? ["transcript"] : [fileSource(file)]),
  onlyForbids: (rules) =>
    rules.file === undefined &&
    !(rules.required_tools?.length || rules.calls_in_order?.length) &&
    !(rules.required_events?.length || rules.required_skills?.length || rules.require_verification),
  onlyAsksLoadOf: ({ kind: _, required_skills = [], forbidden_skills = [], ...others }, skill) =>
    Object.keys(others).length === 0 && [...required_skills, ...forbidden_skills].every((name) => name === skill),
  forbidsLoadOf: ({ forbidden_skills = [] }, skill) => forbidden_skills.includes(skill),
  withSkill,
  compile: ({ calls_in_order = [] }) => Promise.all(calls_in_order.map(({ matches = "" }) => compilePattern(matches))),
  async grade(rules, context) {
    const path = rules.file ?? DEFAULT_FILE;
    const derived = rules.file === undefined && context.evidence.observation !== undefined;
    const events = derived ? eventsOfRun(rules, context) : eventsOfFile(path, context);
    if (typeof events === "string") return unavailable(path, events);
    const tally = tallyTrajectory(events);
    if (!derived && tally.types.size === 0) return unavailable(path, `\`${path}\` holds no events`);

    // With no command marked as one, a verification cannot be seen, so its absence proves nothing.
    const blind = derived && !rules.verify_commands?.length;
    const hidden = derived && rules.require_successful_repair ? [...tally.unsettled] : [];
    const unseen = verificationBreaches(rules, tally);
    const forbidden = (rules.forbidden_tools ?? []).flatMap((tool) => callsOfTool(tool, tally.calls)[0] ?? []);
    const breaches = [
      ...forbidden.map((call) => `called the forbidden ${describeStep(call)}`),
      ...(await orderBreaches(rules.calls_in_order ?? [], tally.calls)),
      ...conductBreaches(rules, tally, derived),
      ...(blind || hidden.length > 0 ? [] : unseen),
    ];
    if (blind && breaches.length === 0 && (unseen.length > 0 || rules.require_successful_repair)) {
      return unavailable(path, "no command is marked as a verification; list them in `verify_commands`");
    }
    if (hidden.length > 0 && breaches.length === 0) {
      return unavailable(path, `a pipe or a later command hid whether the last run of ${named(hidden)} passed`);
    }
    const { metrics } = tally;
    return {
      status: breaches.length === 0 ? "PASS" : "FAIL",
      expected,
      actual: metrics,
      hint: inline(breaches.join("; "), 600),
      details: { metrics, evidence: { path, status: "measured" }, ...(forbidden.length > 0 && { violation: true }) },
    };
  },
});

const NOT_RULES = ["kind", "file", "verify_commands"];

function withSkill(rules: Rules, from: string, to?: string): Rules | undefined {
  const changed = { ...rules };
  for (const key of ["required_skills", "forbidden_skills"] as const) {
    changed[key] &&= changed[key].flatMap((name) => (name === from ? (to ?? []) : name));
  }
  if (to === undefined) changed.required_events &&= changed.required_events.filter((type) => type !== "skill_selected");
  if (isDeepStrictEqual(changed, rules)) return rules;
  const left = Object.entries<unknown>(changed).flatMap(([key, value]) => (NOT_RULES.includes(key) ? [] : value));
  return left.some((rule) => rule !== false) ? changed : undefined;
}

function eventsOfRun(rules: Rules, context: GradingContext): TrajectoryEvent[] | string {
  const transcript = transcriptOf(context.evidence);
  if ("unavailable" in transcript) return transcript.unavailable;
  if (transcript.format !== "events") return "the runner's output shows no tool calls; name a `file` of events";
  const events = deriveTrajectory(transcript.entries(), rules.verify_commands ?? []);
  if (events.length >= (context.record.trajectory?.length ?? 0)) {
    // The transcript holds the inputs already.
    context.record.trajectory = events.map(({ input: _, gist: __, ...event }) => event);
  }
  return events;
}

function eventsOfFile(path: string, context: GradingContext): Iterable<TrajectoryEvent> | string {
  const found = findCheckedFile(context, path);
  return "absent" in found ? found.absent : readTrajectory(found.file, path);
}

function unavailable(path: string, hint: string): Finding {
  const details = { passed: null, metrics: null, evidence: { path, status: "missing" } };
  return { status: "UNAVAILABLE", expected, actual: null, hint, details };
}

const isAboutVerification = (type: string) => type === "verification" || type === "repair";

function conductBreaches(rules: Rules, { metrics, types, calls, skills }: TrajectoryTally, derived: boolean): string[] {
  const allowed = rules.allowed_tools?.length ? [...rules.allowed_tools, ...(derived ? ["skill"] : [])] : undefined;
  const listed = new Set(allowed?.flatMap((tool) => callsOfTool(tool, calls)));
  const unlisted = allowed ? calls.filter((call) => !listed.has(call)) : [];
  const firstOfEach = [...new Map(unlisted.toReversed().map((call) => [call.names[0], call])).values()];
  const unused = (rules.required_tools ?? []).flatMap((tool) => {
    const tried = callsOfTool(tool, calls);
    if (tried.some(({ refused }) => !refused)) return [];
    return tried[0] ? `the required ${describeStep(tried[0])} failed` : `did not call the required ${named([tool])}`;
  });
  const absentEvents = rules.required_events?.filter((type) => !isAboutVerification(type) && !types.has(type));
  const offences: [string, string[] | undefined][] = [
    ["did not load the skill", rules.required_skills?.filter((skill) => !skills.has(skill))],
    ["loaded the forbidden skill", rules.forbidden_skills?.filter((skill) => skills.has(skill))],
    ["has no event of type", absentEvents],
  ];
  const excesses: [string, number, number | undefined][] = [
    ["tool calls", metrics.tool_calls, rules.max_tool_calls],
    ["retries", metrics.retries, rules.max_retries],
  ];
  return [
    ...unused,
    ...firstOfEach.sort((a, b) => a.step - b.step).map((call) => `called the unlisted ${describeStep(call)}`),
    ...offences.flatMap(([offence, names = []]) => (names.length > 0 ? [`${offence} ${named(names)}`] : [])),
    ...excesses.flatMap(([what, made, most = made]) => (made > most ? [`${what}: ${made}, at most ${most}`] : [])),
  ];
}

function verificationBreaches(rules: Rules, { metrics, types }: TrajectoryTally): string[] {
  const absent = (rules.required_events ?? []).filter((type) => isAboutVerification(type) && !types.has(type));
  const unrepaired = metrics.verification_failures - metrics.verified_repairs;
  return [
    ...(absent.length > 0 ? [`has no event of type ${named(absent)}`] : []),
    ...(rules.require_verification && metrics.verification_events === 0 ? ["ran no verification"] : []),
    ...(rules.require_successful_repair && unrepaired > 0 ? [`failed verifications not repaired: ${unrepaired}`] : []),
  ];
}

function named(names: readonly string[]): string {
  return names.map((name) => `\`${name}\``).join(", ");
}
