import { textsIn, tryParseJson } from "./json-values.ts";
import { readLines } from "./text-lines.ts";
import { decodeEvent, isOpenCodeEvent, type TranscriptContent } from "./transcript-events.ts";

/** `jsonl` is JSON lines of a shape that we do not know. */
export type TranscriptFormat = "opencode" | "jsonl" | "text";

export type TranscriptEntry = {
  /** Where it starts, from 1. */
  line: number;
  /** The session of the subagent that it belongs to. */
  subagent?: string;
} & (
  | TranscriptContent
  /** Whole lines of a plain transcript, each with its LF. The next block continues it. */
  | { type: "text"; text: string }
  /** A line of unknown JSONL: its decoded strings, and the line itself. */
  | { type: "data"; text: string; json: string }
  /** A line among OpenCode's events that is none of them, such as a log line or a torn last line. */
  | { type: "stray"; text: string }
);

const LINES_THAT_TELL_THE_FORMAT = 50;
const BLOCK_CHARACTERS = 256 * 1024;

/** Streams a transcript as decoded entries. Memory follows its longest line, not its size. */
export function* readTranscript(path: string): Generator<TranscriptEntry> {
  const lines = readLines(path);
  try {
    const head: string[] = [];
    let [filled, characters] = [0, 0];
    while (filled < LINES_THAT_TELL_THE_FORMAT && characters < BLOCK_CHARACTERS) {
      const next = lines.next();
      if (next.done) break;
      head.push(next.value);
      characters += next.value.length + 1;
      if (next.value.trim() !== "") filled++;
    }
    const format = formatOf(head);
    const all = concatenate(head, lines);
    yield* format === "text" ? textBlocks(all) : jsonEntries(all, format);
  } finally {
    lines.return(undefined);
  }
}

function formatOf(head: readonly string[]): TranscriptFormat {
  let [json, plain] = [0, 0];
  for (const line of head) {
    const value = parseLine(line);
    if (isOpenCodeEvent(value)) return "opencode";
    if (value !== undefined) json++;
    else if (line.trim() !== "") plain++;
  }
  return json > plain ? "jsonl" : "text";
}

function parseLine(line: string): unknown {
  // Failing to parse is slow, so lines that cannot be an object or a list of them are not tried.
  return /^\s*(\{\s*["}]|\[\s*["{])/.test(line) ? tryParseJson(line) : undefined;
}

function* concatenate(...parts: Iterable<string>[]): Generator<string> {
  for (const part of parts) yield* part;
}

function* jsonEntries(lines: Iterable<string>, format: TranscriptFormat): Generator<TranscriptEntry> {
  let line = 0;
  for (const raw of lines) {
    line++;
    if (raw.trim() === "") continue;
    const value = parseLine(raw);
    if (isOpenCodeEvent(value)) {
      const origin = value.parentSessionID ? { line, subagent: String(value.sessionID) } : { line };
      for (const content of decodeEvent(value)) yield { ...origin, ...content };
      continue;
    }
    const text = value === undefined ? raw : textsIn(value).join("\n");
    yield format === "opencode" ? { line, type: "stray", text } : { line, type: "data", text, json: raw };
  }
}

function* textBlocks(lines: Iterable<string>): Generator<TranscriptEntry> {
  let [line, count, text] = [1, 0, ""];
  for (const raw of lines) {
    text += `${raw}\n`;
    count++;
    if (text.length < BLOCK_CHARACTERS) continue;
    yield { line, type: "text", text };
    [line, text] = [count + 1, ""];
  }
  if (text !== "") yield { line, type: "text", text };
}
