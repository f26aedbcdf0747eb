import { documentTask } from "../evidence/documents/document.ts";
import { type TranscriptOutline, transcriptOf } from "../evidence/transcript/outline.ts";
import { DECODERS } from "../evidence/transcript/read.ts";
import { skillsLoadedBy } from "../evidence/transcript/skill-reading.ts";
import type { CaseDefinition, Check } from "../model/case.ts";
import type { Evidence, GradingRecord } from "../model/evidence.ts";
import { messageOf } from "../model/problem.ts";
import { type Grade, isMetric } from "../model/results/check-result.ts";
import { NO_USAGE, sumUsage, type Usage } from "../model/usage.ts";
import { defineTask, runHere } from "../system/workers/tasks.ts";
import {
  type CommandChanges,
  type Finding,
  type GatheringContext,
  type GradingContext,
  type GradingServices,
  inline,
} from "./check-kind.ts";
import { fileSource } from "./checked-file.ts";
import {
  checkDigest,
  compileProblems,
  isTriggerQuery,
  kindOf,
  namedFiles,
  needsJudge,
  needsReview,
  shellCommandOf,
} from "./checks.ts";
import { errorGrade, resultOf, summariseChecks } from "./grade.ts";
import { sourceDigestTask, viewTask } from "./judge/view.ts";
import { isOnRecord, SCRATCH_TASKS } from "./shell/unsafe-command.ts";
import { lastDenial } from "./tool-rules.ts";

interface GradedAttempt {
  /** Not yet redacted. */
  grade: Grade;
  /** The judge calls made now. */
  usage: Usage;
  record: GradingRecord;
  /** The skills that the agent loaded. Left out where the transcript shows no tool calls. */
  skills?: string[];
}

/** What a check got from the services, and the files as the commands up to it left them. */
type Gathered = { value: unknown; changes: CommandChanges } | { broke: string };

interface Grading
  extends Omit<GradingContext, "changes">,
    Pick<GradingServices, "earlier" | "keepsVerdicts" | "fixProposals"> {
  /** One for each check. */
  gathered: Gathered[];
}

const endingTask = defineTask("read the transcript", errorThatEndedRun);
const gradeTask = defineTask("grade the checks", gradeChecks);
/** Loads what these checks need, such as jq, so that the first attempt need not wait for it. */
export const warmUpTask = defineTask("load the checks", (checks: Check[]) =>
  Promise.all(checks.map((check) => compileProblems(check))),
);

export const GRADING_TASKS = [
  warmUpTask,
  endingTask,
  gradeTask,
  sourceDigestTask,
  viewTask,
  documentTask,
  ...SCRATCH_TASKS,
];

/**
 * Runs every check, in order. A check that breaks is ERROR, and the others still run.
 * The judge and the shell are asked first, so that no worker waits for either.
 */
export async function gradeAttempt(
  definition: CaseDefinition,
  evidence: Evidence,
  services: GradingServices,
): Promise<GradedAttempt> {
  const { run = runHere, review, earlier, keepsVerdicts, fixProposals } = services;
  const named_files = namedFiles(definition.checks);
  // In a plain object, each new digest would cost V8 a new class.
  const statuses = Object.create(null);
  const record = { ballots: [], commands: [], named_files, statuses, altered: earlier?.altered ?? [] };
  const context: GatheringContext = {
    definition,
    evidence,
    services: { ...services, run },
    record,
    spent: [],
    scratch: {},
    changes: new Map(),
  };
  const usage = () => (context.spent.length === 0 ? NO_USAGE : sumUsage(context.spent));
  try {
    const asksServices = definition.checks.some((check) => kindOf(check).gather);
    const hasEnded = asksServices && (await run(endingTask, evidence)) !== undefined;
    const gathered = [];
    for (const check of hasEnded ? [] : definition.checks) gathered.push(await gather(check, context));
    const grading = { definition, evidence, review, earlier, keepsVerdicts, fixProposals, record, gathered };
    return { ...(await run(gradeTask, grading)), usage: usage() };
  } catch (error) {
    // The evidence was paid for, and is still sealed.
    return { grade: errorGrade(definition.id, "infrastructure", messageOf(error)), usage: usage(), record };
  } finally {
    await context.scratch.temp?.remove(run);
  }
}

async function gather(check: Check, context: GatheringContext): Promise<Gathered> {
  try {
    return { value: await kindOf(check).gather?.(check.spec, context), changes: context.changes };
  } catch (error) {
    return { broke: messageOf(error) };
  }
}

async function gradeChecks(grading: Grading): Promise<Omit<GradedAttempt, "usage">> {
  const { definition, evidence, earlier, fixProposals, record, gathered } = grading;
  const error = errorThatEndedRun(evidence);
  if (error !== undefined) {
    const message = `The transcript ends in an error: ${inline(error, 300)}`;
    return { grade: errorGrade(definition.id, "provider", message), record };
  }

  const opened = transcriptOf(evidence);
  const transcript = "unavailable" in opened ? undefined : opened;
  const unfinished = transcript && onlyForbids(definition) && unfinishedReply(transcript, grading);
  const denial = transcript && !transcript.final && evidence.observation && lastDenial(transcript);
  const results = [];
  for (const [index, check] of definition.checks.entries()) {
    let finding = await gradeCheck(check, gathered[index] as Gathered, grading);
    if (earlier) finding = reconcile(check, finding, earlier, grading.keepsVerdicts);
    record.statuses[checkDigest(check)] = finding.status;
    if (unfinished && finding.status === "PASS" && kindOf(check).onlyForbids?.(check.spec)) {
      const hint = `${unfinished}, and the case only says what must not happen`;
      finding = { status: "UNAVAILABLE", expected: finding.expected, actual: "no complete reply", hint };
    }
    if (denial && finding.status !== "PASS") {
      const hints = [finding.hint, `the agent said nothing after ${denial}`];
      finding = { ...finding, hint: hints.filter(Boolean).join("; ") };
    }
    results.push(resultOf(check, finding, fixProposals));
  }
  return { grade: summariseChecks(results), record, skills: transcript && skillsLoadedIn(transcript) };
}

function skillsLoadedIn(transcript: TranscriptOutline): string[] | undefined {
  if (transcript.format !== "events") return undefined;
  const skills = new Set<string>();
  for (const entry of transcript.entries()) for (const skill of skillsLoadedBy(entry)) skills.add(skill);
  return [...skills];
}

async function gradeCheck(check: Check, gathered: Gathered, context: Grading): Promise<Finding> {
  try {
    if ("broke" in gathered) throw new Error(gathered.broke);
    return await kindOf(check).grade(check.spec, { ...context, changes: gathered.changes }, gathered.value);
  } catch (error) {
    return { status: "ERROR", expected: check.label, actual: "error", hint: inline(messageOf(error), 500) };
  }
}

/** A runner that knows its agent's events reports a broken attempt itself. Another producer may hand one in as if it were whole. */
function errorThatEndedRun(evidence: Evidence): string | undefined {
  if (Object.hasOwn(DECODERS, evidence.observation?.runner ?? "")) return undefined;
  const transcript = transcriptOf(evidence);
  return "unavailable" in transcript ? undefined : transcript.error;
}

function onlyForbids({ checks }: CaseDefinition): boolean {
  return checks.every((check) => !check.required || kindOf(check).onlyForbids?.(check.spec));
}

function unfinishedReply(transcript: TranscriptOutline, { definition, evidence }: Grading): string | undefined {
  const ending = evidence.observation?.ending;
  const isAnswered = ending === "stopped" && isTriggerQuery(definition);
  if (isAnswered) return undefined;
  if (ending === "cut" || transcript.cut) return "the reply was cut at the token limit";
  if (ending === "stopped") return "the attempt was stopped early";
  return transcript.final ? undefined : "the reply is empty";
}

/** Whether sealed evidence can answer all of today's checks. If not, only a fresh attempt can. */
export function canRegrade({ checks }: CaseDefinition, record: GradingRecord | undefined): boolean {
  if (!record) return true;
  const inShell = checks.filter((check) => kindOf(check).reads(check.spec).includes("shell"));
  if (inShell.length > 0 && record.altered.includes("shell")) {
    const commands = inShell.map((check) => shellCommandOf(check, true) ?? "");
    if (!isOnRecord(commands, namedFiles(checks), record)) return false;
  }
  return checks.every((check) => checkDigest(check) in record.statuses || !readsAltered(check, record));
}

/** What a check finds on altered evidence stands only if it found the same on the original. */
function reconcile(check: Check, finding: Finding, earlier: GradingRecord, keepsVerdicts = false): Finding {
  // Redaction cannot change a sealed verdict.
  if (needsJudge(check) || !readsAltered(check, earlier)) return finding;
  const original = earlier.statuses[checkDigest(check)];
  if (original === finding.status) return finding;
  const then = original === undefined ? "" : `; on the original it was ${original}`;
  const hint = `what this check reads was redacted or left out when it was sealed${then}`;
  // The record holds no score, and a verdict on a file that a command wrote holds only after that command.
  const stands = keepsVerdicts && !isMetric(check) && !earlier.commands.some(({ changed }) => changed);
  if (stands && (original === "PASS" || original === "FAIL"))
    return { status: original, expected: finding.expected, actual: "redacted", hint };
  return { status: "UNAVAILABLE", expected: finding.expected, actual: "undecidable", hint };
}

function readsAltered(check: Check, { altered }: GradingRecord): boolean {
  if (altered.length === 0 || needsReview(check)) return false;
  // A judge is shown no secret anyway, but its file may have been left out.
  const sources = needsJudge(check)
    ? namedFiles([check]).map(fileSource)
    : ["checks", ...kindOf(check).reads(check.spec)];
  return sources.some((source) => altered.some((changed) => source === changed || source.startsWith(`${changed}/`)));
}
