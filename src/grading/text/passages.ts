import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { isFinal, type TranscriptOutline } from "../../evidence/transcript/outline.ts";
import type { TranscriptEntry } from "../../evidence/transcript/read.ts";
import { blankCommands, createSkillTextTest, simpleCommands } from "../../evidence/transcript/skill-reading.ts";
import { textsIn } from "../../system/json-values.ts";
import { countNewlines, linesOf } from "../../system/text-lines.ts";

/** In a transcript, each scope includes those before it. */
export const Scope = z.enum(
  ["final", "messages", "work", "agent", "transcript"],
  "must be final, messages, work, agent or transcript",
);
export type Scope = z.infer<typeof Scope>;

export interface PassagePlace {
  line: number;
  /** For people: "the result of `read`". */
  name: string;
  /** The narrowest scope that holds it. The loaded skill's own text is in none. */
  scope: Scope | "skill";
  /** The file that the call read or edited. */
  file?: string;
}

/** A text of a transcript that a search looks through. */
export interface Passage {
  text: string;
  place: PassagePlace;
  /** Its lines are the transcript's own, from that of `place` on. */
  verbatim?: boolean;
}

const LONGEST_CARRIED_LINE = 16 * 1024;

/**
 * `asJson`: also give tool calls and unknown lines as JSON.
 * `overlap`: how much of one block of plain text is given again with the next, for a match that spans both.
 */
export function* passagesOf(transcript: TranscriptOutline, asJson: boolean, overlap: number): Generator<Passage> {
  const passages =
    transcript.format === "text" ? plainPassages(transcript, overlap) : entryPassages(transcript, asJson);
  for (const passage of passages) {
    yield passage;
    // A colour code may stand in the middle of a phrase.
    if (passage.text.includes("\u001b[")) yield { ...passage, text: stripVTControlCharacters(passage.text) };
  }
}

function* entryPassages(transcript: TranscriptOutline, asJson: boolean): Generator<Passage> {
  const showsSkill = createSkillTextTest();
  for (const entry of transcript.entries()) {
    // Like the prompt, the user's words are in no scope.
    if (entry.type === "user" || (entry.type === "tool_result" && entry.call.role === "question")) continue;
    const place: PassagePlace = showsSkill(entry)
      ? { line: entry.line, name: "the skill's own text", scope: "skill" }
      : placeOf(entry, transcript);
    if (entry.type === "tool_call" && entry.call.role === "shell" && place.scope !== "skill") {
      for (const text of workIn(entry.call.subject ?? "")) yield { text, place: { ...place, scope: "work" } };
    }
    if ("call" in entry && (entry.call.role === "read" || entry.call.role === "edit")) place.file = entry.call.subject;
    for (const text of textsOf(entry, asJson)) yield { text, place };
  }
}

/** The commands that do more than look: each alone, and together with the pipes and the like that lead to them. */
function workIn(line: string): string[] {
  const work = blankCommands(line, (command) => simpleCommands(command)[0]?.looks === true);
  return [...simpleCommands(work).map(({ text }) => text), work.replace(/(^|[;&|]{1,2}) +(?=[;&|]|$)/gm, "")];
}

function* plainPassages(transcript: TranscriptOutline, overlap: number): Generator<Passage> {
  const lastTurn = transcript.final?.from ?? Number.POSITIVE_INFINITY;
  const scopeAt = (line: number): Scope => (line < lastTurn ? "messages" : "final");
  const at = (line: number) => ({ line, name: "the output", scope: scopeAt(line) });
  let carried = "";
  let holdsJson = false;
  for (const entry of transcript.entries()) {
    if (entry.type === "user") carried = "";
    if (entry.type !== "text") continue;
    const block = carried + entry.text;
    // Without its last LF, a block does not end in an empty line that the transcript lacks.
    const text = block.endsWith("\n") ? block.slice(0, -1) : block;
    yield { text, place: at(entry.line - countNewlines(carried)), verbatim: true };
    holdsJson ||= holdsJsonStrings(block);
    carried = lastLines(block, overlap);
  }
  if (!holdsJson) return;
  // JSON that is spread over lines, or mixed with a log, reads as plain text, in which escapes would hide a value.
  let line = 0;
  for (const raw of linesOf(blocksOf(transcript))) {
    line++;
    for (const text of jsonStringsIn(raw)) yield { text, place: at(line) };
  }
}

function* blocksOf(transcript: TranscriptOutline): Generator<string> {
  for (const entry of transcript.entries()) if (entry.type === "text") yield entry.text;
}

/** The end of a block: at least that many characters, and from the start of a line where one is near. */
function lastLines(block: string, characters: number): string {
  const from = block.length - characters;
  if (from <= 0) return block;
  return block.slice(Math.max(block.lastIndexOf("\n", from - 1) + 1, from - LONGEST_CARRIED_LINE));
}

function* textsOf(entry: TranscriptEntry, asJson: boolean): Generator<string> {
  if (entry.type === "tool_call") {
    yield* [entry.call.tool, ...textsIn(entry.call.input)];
    if (asJson) yield JSON.stringify({ tool: entry.call.tool, input: entry.call.input });
  } else if (entry.type !== "step_end") {
    yield entry.text;
    if (entry.type === "data" || entry.type === "stray") yield* jsonStringsIn(entry.text);
    if (entry.type === "data" && asJson) yield entry.json;
  }
}

function placeOf(entry: TranscriptEntry, transcript: TranscriptOutline): PassagePlace {
  const whose = entry.subagent === undefined ? "" : " of a subagent";
  const at = (name: string, scope: Scope) => ({ line: entry.line, name: name + whose, scope });
  if (isFinal(entry, transcript)) return at("the final message", "final");
  switch (entry.type) {
    case "message":
      return at("a message", entry.subagent === undefined ? "messages" : "agent");
    case "data":
      return at("the output", "messages");
    case "tool_call":
      return at(`a \`${entry.call.tool}\` call`, "agent");
    case "tool_result":
      return at(`the result of a \`${entry.call.tool}\` call`, "transcript");
    case "reasoning":
      return at("the reasoning", "transcript");
    default:
      return at("a log or error line", "transcript");
  }
}

/** A key and its value, a list of strings, or a line that is one item of such a list. */
const JSON_SIGN = /"[ \t]*:[ \t]*["[{]|\[[ \t]*"|^[ \t]*".*",?$/m;
const CONTROLS: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };
const ESCAPE = /\\(u[0-9a-fA-F]{4}|["\\/bfnrt])/g;
/** A model's API gives a tool's arguments as JSON within a JSON string, and a log may wrap that once more. */
const DEEPEST = 3;

function holdsJsonStrings(text: string): boolean {
  return text.includes('"') && JSON_SIGN.test(text);
}

/** The decoded strings of any JSON in a text. It need not parse: it may be one line of a document, or follow a log prefix. */
function* jsonStringsIn(text: string, depth = 1): Generator<string> {
  if (depth > DEEPEST || !holdsJsonStrings(text)) return;
  for (const line of text.split("\n").filter(holdsJsonStrings)) {
    for (const body of stringBodiesOf(line)) {
      const string = body.replace(ESCAPE, decodeEscape);
      yield string;
      yield* jsonStringsIn(string, depth + 1);
    }
  }
}

function decodeEscape(_: string, code: string): string {
  return code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (CONTROLS[code] ?? code);
}

/** What stands between quotes, keys apart. A line that was torn ends its last string. */
function* stringBodiesOf(line: string): Generator<string> {
  let start: number | undefined;
  for (let at = 0; at < line.length; at++) {
    if (line[at] === "\\") at++;
    else if (line[at] === '"') {
      if (start !== undefined && line[at + 1] !== ":") yield line.slice(start, at);
      start = start === undefined ? at + 1 : undefined;
    }
  }
  if (start !== undefined) yield line.slice(start);
}
