import { statSync } from "node:fs";
import { outlineTranscript, type TranscriptOutline } from "../evidence/transcript-outline.ts";
import type { CaseDefinition, Check } from "../model/case.ts";
import type { CheckResult, Grade } from "../model/check-result.ts";
import type { Evidence, GradingRecord } from "../model/evidence.ts";
import { LIMITS } from "../model/limits.ts";
import { messageOf } from "../model/problem.ts";
import { NO_USAGE, sumUsage, type Usage } from "../model/usage.ts";
import { removeFolder } from "../system/remove-folder.ts";
import type { Finding, GradingContext, GradingServices } from "./check-kind.ts";
import { checkDigest, kindOf, namedFiles } from "./checks.ts";
import { inline } from "./excerpt.ts";
import { errorGrade, resultOf, summariseChecks } from "./grade.ts";
import { reconcile } from "./regrade.ts";

export type { GradingServices };

/** Such files have a NUL this early. Further on, one may be a command's real output. */
const BINARY_HEADER = 8;

export interface GradedAttempt {
  /** Not yet redacted. */
  grade: Grade;
  /** The judge calls made now. */
  usage: Usage;
  record: GradingRecord;
}

/** Runs every check, in order. A check that breaks is ERROR, and the others still run. */
export async function gradeAttempt(
  definition: CaseDefinition,
  evidence: Evidence,
  services: GradingServices,
): Promise<GradedAttempt> {
  const context = createContext(definition, evidence, services);
  const { record, spent } = context;
  const error = errorThatEndedRun(context);
  if (error !== undefined) {
    const message = `The transcript ends in an error: ${inline(error, 300)}`;
    return { grade: errorGrade(definition.id, "provider", message), usage: NO_USAGE, record };
  }

  try {
    const grade = summariseChecks(await gradeChecks(context));
    return { grade, usage: spent.length === 0 ? NO_USAGE : sumUsage(spent), record };
  } finally {
    if (context.scratch.dir !== undefined) await removeFolder(context.scratch.dir);
  }
}

async function gradeChecks(context: GradingContext): Promise<CheckResult[]> {
  const { definition, services, record } = context;
  const unfinished = onlyForbids(definition) ? unfinishedReply(context) : undefined;
  const results = [];
  for (const check of definition.checks) {
    let finding = await gradeCheck(check, context);
    if (services.earlier) finding = reconcile(check, finding, services.earlier);
    record.statuses[checkDigest(check)] = finding.status;
    if (unfinished && finding.status === "PASS" && kindOf(check).onlyForbids?.(check.spec)) {
      const hint = `${unfinished}, and the case only says what must not happen`;
      finding = { status: "UNAVAILABLE", expected: finding.expected, actual: "no complete reply", hint };
    }
    results.push(resultOf(check, finding, services.fixProposals));
  }
  return results;
}

async function gradeCheck(check: Check, context: GradingContext): Promise<Finding> {
  try {
    return await kindOf(check).grade(check.spec, context);
  } catch (error) {
    return { status: "ERROR", expected: check.label, actual: "error", hint: inline(messageOf(error), 500) };
  }
}

function createContext(definition: CaseDefinition, evidence: Evidence, services: GradingServices): GradingContext {
  const altered = services.earlier?.altered ?? [];
  let transcript: ReturnType<GradingContext["transcript"]> | undefined;
  return {
    definition,
    evidence,
    services,
    record: { ballots: [], commands: [], named_files: namedFiles(definition.checks), statuses: {}, altered },
    spent: [],
    scratch: { files: new Map() },
    transcript() {
      transcript ??= openTranscript(evidence);
      return transcript;
    },
  };
}

function openTranscript({ transcript, files }: Evidence): TranscriptOutline | { unavailable: string } {
  if (transcript.status === "unavailable") return { unavailable: `there is no transcript: ${transcript.reason}` };
  // Opening a manifest has already checked a sealed transcript's size.
  if (!files) {
    const size = statSync(transcript.path, { throwIfNoEntry: false })?.size;
    if (size === undefined) return { unavailable: "the transcript file is missing" };
    if (size > LIMITS.transcriptBytes) {
      return { unavailable: `the transcript is over the limit of ${LIMITS.transcriptBytes / 2 ** 20} MB` };
    }
  }
  const outline = outlineTranscript(transcript.path);
  if (isNotText(outline)) return { unavailable: "the transcript is not UTF-8 text; save it as UTF-8" };
  return outline.empty ? { unavailable: "the transcript is empty" } : outline;
}

/** Read as UTF-8, UTF-16 or an archive holds none of its words, and would pass every prohibition. */
function isNotText(outline: TranscriptOutline): boolean {
  const [first] = outline.entries();
  if (first?.type !== "text") return false;
  return first.text.startsWith("\ufffd\ufffd") || first.text.slice(0, BINARY_HEADER).includes("\0");
}

/** Our own OpenCode runner reports a broken attempt itself. Another producer may hand one in as if it were whole. */
function errorThatEndedRun(context: GradingContext): string | undefined {
  if (context.evidence.observation?.runner === "opencode") return undefined;
  const transcript = context.transcript();
  return "unavailable" in transcript ? undefined : transcript.error;
}

function onlyForbids({ checks }: CaseDefinition): boolean {
  return checks.every((check) => !check.required || kindOf(check).onlyForbids?.(check.spec));
}

function unfinishedReply(context: GradingContext): string | undefined {
  const ending = context.evidence.observation?.ending;
  const transcript = context.transcript();
  if ("unavailable" in transcript) return undefined;
  if (ending === "cut" || transcript.cut) return "the reply was cut at the token limit";
  if (ending === "stopped") return "the attempt was stopped early";
  return transcript.final ? undefined : "the reply is empty";
}
