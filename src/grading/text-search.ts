import { basename, normalize } from "node:path";
import * as z from "zod";
import { holdsJsonStrings, jsonStringsIn } from "../evidence/json-strings.ts";
import { textsIn } from "../evidence/json-values.ts";
import { countNewlines, linesOf } from "../evidence/text-lines.ts";
import type { TranscriptEntry } from "../evidence/transcript.ts";
import { isFinal, type TranscriptOutline } from "../evidence/transcript-outline.ts";
import type { Evidence } from "../model/evidence.ts";
import { isWithin } from "../system/paths.ts";
import { flag, text } from "./fields.ts";
import { compilePattern, type Finder, searchWithinLimit } from "./pattern.ts";

/** Each scope includes those before it. */
export const Scope = z.enum(["final", "agent", "transcript"], "must be final, agent or transcript");
export type Scope = z.infer<typeof Scope>;

export const searchFields = {
  value: text.describe("The text to look for"),
  in: Scope.optional().describe("Where: the final message, all that the agent produced, or the whole transcript"),
  regex: flag.optional().describe("Read `value` as a regular expression"),
  ignore_case: flag.optional().describe("Make no difference between upper and lower case"),
};

export interface Search {
  value: string;
  regex?: boolean;
  ignore_case?: boolean;
}

export interface Hit {
  line: number;
  /** For people: "the result of `read`". */
  place: string;
  /** The narrowest scope that holds it. The loaded skill's own text is in none. */
  scope: Scope | "skill";
}

/** How much of one block of plain text is searched again with the next, for a pattern that spans both. */
const PATTERN_OVERLAP = 16 * 1024;

export function compileSearch({ value, regex, ignore_case }: Search): Finder | Promise<Finder> {
  if (regex) return compilePattern(value, ignore_case);
  const fold = (text: string) => (ignore_case ? text.toLowerCase() : text);
  const literal = fold(value.replaceAll("\r\n", "\n"));
  return (text) => fold(text).indexOf(literal);
}

/** The first hit in `scope`. Failing that, the first one elsewhere, which helps to explain the miss. */
export async function searchTranscript(transcript: TranscriptOutline, search: Search, scope: Scope) {
  const find = await compileSearch(search);
  const scopes: readonly string[] = Scope.options.slice(0, Scope.options.indexOf(scope) + 1);
  const look = (): { hit?: Hit; elsewhere?: Hit } => {
    let elsewhere: Hit | undefined;
    for (const hit of hitsIn(transcript, search, find)) {
      if (scopes.includes(hit.scope)) return { hit };
      elsewhere ??= hit;
    }
    return { elsewhere };
  };
  return search.regex ? searchWithinLimit(search.value, look) : look();
}

function* hitsIn(transcript: TranscriptOutline, search: Search, find: Finder): Generator<Hit> {
  // Only a value written as JSON is looked for in JSON, so that a plain word cannot match a key.
  const inJson = (search.regex ? /"/ : /["\\]/).test(search.value);
  const matches = (text: string) => find(text.replaceAll("\r\n", "\n")) >= 0;
  const showsSkill = createSkillTextTest();
  let carried = "";
  let holdsJson = false;
  for (const entry of transcript.entries()) {
    if (entry.type === "text") {
      const block = carried + entry.text;
      // Without its last LF, a block does not end in an empty line that the transcript lacks.
      const at = find(block.endsWith("\n") ? block.slice(0, -1) : block);
      if (at >= 0) {
        const line = entry.line - countNewlines(carried) + countNewlines(block.slice(0, at));
        yield { line, place: "the output", scope: "final" };
        return;
      }
      holdsJson ||= holdsJsonStrings(block);
      carried = lastLines(block, search.regex ? PATTERN_OVERLAP : search.value.length);
    } else {
      const isSkillText = showsSkill(entry);
      if (!textsOf(entry, inJson).some(matches)) continue;
      yield isSkillText
        ? { line: entry.line, place: "the skill's own text", scope: "skill" }
        : hitAt(entry, transcript);
    }
  }
  if (!holdsJson) return;
  // JSON that is spread over lines, or mixed with a log, reads as plain text, in which escapes would hide a value.
  let line = 0;
  for (const text of linesOf(blocksOf(transcript))) {
    line++;
    if (jsonStringsIn(text).some(matches)) yield { line, place: "the output", scope: "final" };
  }
}

function* blocksOf(transcript: TranscriptOutline): Generator<string> {
  for (const entry of transcript.entries()) if (entry.type === "text") yield entry.text;
}

/** Give it each entry in turn. It says which are the text of a skill: loaded, or read from the skill's folder. */
function createSkillTextTest(): (entry: TranscriptEntry) => boolean {
  const folders = new Set<string>();
  let path = "";
  return (entry) => {
    if (entry.type === "tool_call") path = entry.tool === "read" ? String(entry.input.filePath) : "";
    if (entry.type !== "tool_result" || entry.failed) return false;
    if (entry.skillDir !== undefined) folders.add(entry.skillDir);
    const isInSkill = (folder: string) => isWithin(folder, normalize(path));
    return entry.tool === "skill" || path.endsWith("/SKILL.md") || [...folders].some(isInSkill);
  };
}

function textsOf(entry: TranscriptEntry, inJson: boolean): string[] {
  if (entry.type === "step_end") return [];
  if (entry.type === "data") return [entry.text, ...jsonStringsIn(entry.text), ...(inJson ? [entry.json] : [])];
  if (entry.type === "stray") return [entry.text, ...jsonStringsIn(entry.text)];
  if (entry.type !== "tool_call") return [entry.text];
  const decoded = [entry.tool, ...textsIn(entry.input)];
  return inJson ? [...decoded, JSON.stringify({ tool: entry.tool, input: entry.input })] : decoded;
}

function hitAt(entry: TranscriptEntry, transcript: TranscriptOutline): Hit {
  const at = (place: string, scope: Scope) => ({
    line: entry.line,
    place: entry.subagent === undefined ? place : `${place} of a subagent`,
    scope,
  });
  if (isFinal(entry, transcript)) return at("the final message", "final");
  switch (entry.type) {
    case "message":
      return at("a message", "agent");
    case "data":
      return at("the output", "agent");
    case "tool_call":
      return at(`a \`${entry.tool}\` call`, "agent");
    case "tool_result":
      return at(`the result of a \`${entry.tool}\` call`, "transcript");
    case "reasoning":
      return at("the reasoning", "transcript");
    default:
      return at("a log or error line", "transcript");
  }
}

/** The end of a block: at least that many characters, and from the start of a line where one is near. */
function lastLines(block: string, characters: number): string {
  const from = block.length - characters;
  if (from <= 0) return block;
  return block.slice(Math.max(block.lastIndexOf("\n", from - 1) + 1, from - PATTERN_OVERLAP));
}

/** The path is the transcript's name in the attempt's folder, so that results hold no path of this machine. */
export function spanOf(hit: Hit | undefined, { transcript, files }: Evidence) {
  if (!hit) return null;
  const path = files && transcript.status === "available" ? basename(transcript.path) : "transcript.jsonl";
  return { start_line: hit.line, end_line: hit.line, transcript_path: path };
}
