import { statSync } from "node:fs";
import type { Evidence, UserTurn } from "../../model/evidence.ts";
import { LIMITS } from "../../model/limits.ts";
import { clip } from "../../model/text.ts";
import { textsIn } from "../../system/json-values.ts";
import { readTranscript, type TranscriptEntry, type TranscriptFormat } from "./read.ts";

/** What one pass over a transcript tells, and a way to make more passes. */
export interface TranscriptOutline {
  format: TranscriptFormat;
  /** It holds nothing but white space. */
  empty: boolean;
  /** The lines of the final message. There is none if the agent said nothing in its last turn. */
  final?: { from: number; to: number };
  /** The last step ended at the token limit. */
  cut: boolean;
  /** The error on which the run ended. */
  error?: string;
  entries(): Iterable<TranscriptEntry>;
}

type OpenTranscript = TranscriptOutline | { unavailable: string };

/** Most binary files have a NUL this early. Further on, one may be a command's real output. */
const BINARY_HEADER = 8;
/** How the others start, read as UTF-8: UTF-16, gzip, Zstandard and bzip2. */
const BINARY_STARTS = ["\ufffd\ufffd", "\x1f\ufffd", "(\ufffd/\ufffd", "BZh91AY&SY"];

const opened = new WeakMap<Evidence, OpenTranscript>();

/** Read on first use. An empty transcript is unavailable. */
export function transcriptOf(evidence: Evidence): OpenTranscript {
  const transcript = opened.get(evidence) ?? openTranscript(evidence);
  opened.set(evidence, transcript);
  return transcript;
}

function openTranscript({ transcript, files, observation }: Evidence): OpenTranscript {
  if (transcript.status === "unavailable") return { unavailable: `there is no transcript: ${transcript.reason}` };
  // Opening a manifest has already checked a sealed transcript's size.
  if (!files) {
    const size = statSync(transcript.path, { throwIfNoEntry: false })?.size;
    if (size === undefined) return { unavailable: "the transcript file is missing" };
    if (size > LIMITS.transcriptBytes) {
      return { unavailable: `the transcript is over the limit of ${LIMITS.transcriptBytes / 2 ** 20} MB` };
    }
  }
  const outline = outlineTranscript(transcript.path, observation?.turns);
  if (isNotText(outline)) return { unavailable: "the transcript is not UTF-8 text; save it as UTF-8" };
  return outline.empty ? { unavailable: "the transcript is empty" } : outline;
}

/** Read as UTF-8, UTF-16 or an archive holds none of its words, and would pass every prohibition. */
function isNotText(outline: TranscriptOutline): boolean {
  const [first] = outline.entries();
  if (first?.type !== "text") return false;
  return (
    BINARY_STARTS.some((start) => first.text.startsWith(start)) || first.text.slice(0, BINARY_HEADER).includes("\0")
  );
}

/** Up to this size the entries are kept, so that the checks of a case share one reading. */
const KEPT_CHARACTERS = 4 * 1024 * 1024;
const ENTRY_OVERHEAD = 100;

export function outlineTranscript(path: string, turns?: readonly UserTurn[]): TranscriptOutline {
  let kept: TranscriptEntry[] | undefined = [];
  let characters = 0;
  let stepHasMessage = false;
  let turnStart = 1;
  const outline: TranscriptOutline = {
    format: "text",
    empty: true,
    cut: false,
    entries: () => kept ?? readTranscript(path, turns),
  };
  for (const entry of readTranscript(path, turns)) {
    characters += ENTRY_OVERHEAD + sizeOf(entry);
    if (characters > KEPT_CHARACTERS) kept = undefined;
    kept?.push(entry);
    if (entry.type === "user") {
      outline.final = undefined;
      turnStart = entry.line;
      continue;
    }

    const says = "text" in entry && /\S/.test(entry.text);
    if (entry.type !== "text") outline.format = entry.type === "data" ? "jsonl" : "events";
    if (says || entry.type !== "text") outline.empty = false;
    if (entry.subagent !== undefined || entry.type === "stray") continue;

    if (entry.type === "error") outline.error = entry.text;
    else if (entry.type !== "step_end") outline.error = undefined;

    if (entry.type === "step_end") {
      outline.cut = entry.cut;
      stepHasMessage = false;
    } else if (says && entry.type === "message") {
      outline.final = { from: stepHasMessage && outline.final ? outline.final.from : entry.line, to: entry.line };
      stepHasMessage = true;
    } else if (entry.type === "data") outline.final = { from: entry.line, to: entry.line };
    else if (says && entry.type === "text") outline.final = { from: turnStart, to: Number.POSITIVE_INFINITY };
  }
  return outline;
}

function sizeOf(entry: TranscriptEntry): number {
  if (entry.type === "tool_call") return textsIn(entry.call.input).reduce((sum, text) => sum + text.length, 0);
  return "text" in entry ? entry.text.length : 0;
}

export function isFinal(entry: TranscriptEntry, { final }: TranscriptOutline): boolean {
  if (!final || entry.subagent !== undefined || entry.line < final.from || entry.line > final.to) return false;
  return entry.type === "message" || entry.type === "text" || entry.type === "data";
}

/**
 * All of a plain transcript, the last line of unknown JSONL, or the last thing that the agent said.
 * With `most`, only its start, since a plain transcript can be large.
 */
export function finalMessage(outline: TranscriptOutline, most = Number.POSITIVE_INFINITY): string {
  const separator = outline.format === "text" ? "" : "\n";
  let message = "";
  for (const entry of outline.entries()) {
    if ("text" in entry && isFinal(entry, outline))
      message += (entry.type === "data" ? entry.json : entry.text) + separator;
    if (message.length > most) break;
  }
  return clip(message.trimEnd(), most);
}
