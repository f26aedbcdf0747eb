import type { UserTurn } from "../../model/evidence.ts";
import { isJsonObject, objectOf, textsIn, tryParseJson } from "../../system/json-values.ts";
import { countNewlines, linesOf, readBlocks } from "../../system/text-lines.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import type { TranscriptDecoder, TranscriptEvent } from "./events.ts";
import { opencode } from "./opencode.ts";

/** By the runner that writes the format. A transcript is known by its content, whoever made it. */
export const DECODERS: Record<string, TranscriptDecoder> = { opencode, "claude-code": claudeCode, codex };

/** `events` is what a decoder reads. `jsonl` is JSON lines of a shape that we do not know. */
export type TranscriptFormat = "events" | "jsonl" | "text";

/** `line` is where it starts, from 1. */
export type TranscriptEntry = { line: number; subagent?: string } & (
  | TranscriptEvent
  /** A block of a plain transcript, line ends included. The next block continues it. */
  | { type: "text"; text: string }
  /** A line of unknown JSONL: its decoded strings, and the line itself. */
  | { type: "data"; text: string; json: string }
  /** A line among an agent's events that is none of them, such as a log line or a torn last line. */
  | { type: "stray"; text: string }
);

const LINES_THAT_TELL_THE_FORMAT = 50;
/** Failing to parse is slow, so a line that cannot be an object or a list of them is not tried. */
const JSON_START = /^\s*(\{\s*["}]|\[\s*["{])/;

/** Streams a transcript as decoded entries. Memory follows its longest line of JSON, not its size. */
export function* readTranscript(path: string, turns: readonly UserTurn[] = []): Generator<TranscriptEntry> {
  const waiting = [...turns];
  for (const whole of agentEntries(path)) {
    for (const entry of whole.type === "text" ? splitAtTurns(whole, waiting) : [whole]) {
      while (waiting[0] && waiting[0].line <= entry.line) yield { ...(waiting.shift() as UserTurn), type: "user" };
      yield entry;
    }
  }
  for (const turn of waiting) yield { ...turn, type: "user" };
}

function splitAtTurns(block: TranscriptEntry & { type: "text" }, turns: readonly UserTurn[]): TranscriptEntry[] {
  const next = turns.find(({ line }) => line > block.line);
  const lines = next ? block.text.split(/(?<=\n)/) : [];
  const rest = next ? lines.splice(next.line - block.line).join("") : "";
  if (!next || rest === "") return [block];
  return [{ ...block, text: lines.join("") }, ...splitAtTurns({ ...block, line: next.line, text: rest }, turns)];
}

function* agentEntries(path: string): Generator<TranscriptEntry> {
  const rest = readBlocks(path);
  try {
    const [first = "", second = ""]: (string | undefined)[] = [rest.next().value, rest.next().value];
    const format = formatOf(first, second !== "");
    const blocks = concatenate([first, second], rest);
    yield* format === "text" ? textEntries(blocks) : jsonEntries(linesOf(blocks), format);
  } finally {
    rest.return(undefined);
  }
}

function formatOf(start: string, goesOn: boolean): TranscriptFormat {
  if (goesOn && !start.includes("\n")) return JSON_START.test(start) ? "jsonl" : "text";
  let [json, plain] = [0, 0];
  for (const line of start.trimStart().split("\n", LINES_THAT_TELL_THE_FORMAT)) {
    const value = parseLine(line);
    if (decoderOf(value)) return "events";
    if (value !== undefined) json++;
    else if (line.trim() !== "") plain++;
  }
  return json > plain ? "jsonl" : "text";
}

function decoderOf(line: unknown): TranscriptDecoder | undefined {
  return isJsonObject(line) ? Object.values(DECODERS).find((decoder) => decoder.recognises(line)) : undefined;
}

function parseLine(line: string): unknown {
  return JSON_START.test(line) ? tryParseJson(line) : undefined;
}

function* concatenate(...parts: Iterable<string>[]): Generator<string> {
  for (const part of parts) yield* part;
}

function* jsonEntries(lines: Iterable<string>, format: TranscriptFormat): Generator<TranscriptEntry> {
  let line = 0;
  let decoder: TranscriptDecoder | undefined;
  let decode: ReturnType<TranscriptDecoder["start"]> | undefined;
  for (const raw of lines) {
    line++;
    if (raw.trim() === "") continue;
    const value = parseLine(raw);
    decoder ??= decoderOf(value);
    if (isJsonObject(value) && decoder?.recognises(value)) {
      decode ??= decoder.start();
      for (const event of decode(value)) yield { line, ...event };
      continue;
    }
    if (format === "events" && Object.values(DECODERS).some((each) => each.isBookkeeping?.(objectOf(value)))) continue;
    const text = value === undefined ? raw : textsIn(value).join("\n");
    yield format === "events" ? { line, type: "stray", text } : { line, type: "data", text, json: raw };
  }
}

function* textEntries(blocks: Iterable<string>): Generator<TranscriptEntry> {
  let line = 1;
  for (const text of blocks) {
    if (text !== "") yield { line, type: "text", text };
    line += countNewlines(text);
  }
}
