import { basename } from "node:path";
import { finalMessage, transcriptOf } from "../../evidence/transcript/outline.ts";
import { DECODERS } from "../../evidence/transcript/read.ts";
import type { Evidence } from "../../model/evidence.ts";
import { defineKind, type Finding, propose, quoted, withoutTranscript } from "../check-kind.ts";
import { checkSchema, flag, text } from "../fields.ts";
import { type PassagePlace, Scope } from "../text/passages.ts";
import { compileSearch, searchTranscript, searchWrittenFiles, stoodInChangedFile } from "../text/text-search.ts";

const searchFields = {
  value: text.describe("The text to look for"),
  in: Scope.optional().describe(
    "Where: the final message; all messages; those, commands and written files; messages and tool calls; or the whole transcript",
  ),
  regex: flag.optional().describe("Read `value` as a regular expression"),
  ignore_case: flag.optional().describe("Make no difference between upper and lower case"),
};

/** Enough to see what the agent said instead. */
const ANSWER_CHARACTERS = 600;
const SEARCHED = {
  final: "the final message",
  messages: "what the agent said",
  work: "the agent's work",
  agent: "the agent's output",
  transcript: "the transcript",
};

/** A value such as `"name":"greet"` matches the call that loads the skill. */
function withSkill<Spec extends { value: string }>(spec: Spec, from: string, to?: string): Spec | undefined {
  if (!Object.values(DECODERS).some(({ loadMarker }) => loadMarker?.exec(spec.value.trim())?.[1] === from)) return spec;
  if (to === undefined) return undefined;
  const at = spec.value.lastIndexOf(from);
  return { ...spec, value: spec.value.slice(0, at) + to + spec.value.slice(at + from.length) };
}

export const outputContains = defineKind({
  schema: checkSchema("output_contains", searchFields),
  subject: ({ value }) => value,
  describe: ({ value, regex }) => `output ${regex ? "matches" : "contains"} ${quoted(value)}`,
  reads: () => ["transcript"],
  withSkill,
  compile: async (spec) => compileSearch(spec),
  async grade(spec, { evidence }) {
    const expected = spec.value;
    const transcript = transcriptOf(evidence);
    if ("unavailable" in transcript) return withoutTranscript(spec.kind, expected, transcript.unavailable);
    const scope = spec.in ?? "agent";
    const { hit, elsewhere } = await searchTranscript(transcript, spec, scope);
    const details = { transcript_span: spanOf(hit, evidence) };
    const files = scope === "work" && !hit ? await searchWrittenFiles(evidence, spec) : {};
    if (hit || files.hit) return { status: "PASS", expected, actual: "present", details };
    if (files.unread) return unreadFile(expected, files.unread);
    return {
      status: "FAIL",
      expected,
      actual: "absent",
      hint: `${SEARCHED[scope]} ${spec.regex ? "does not match" : "lacks"} ${quoted(expected)}${nearMiss(elsewhere)}`,
      details: { ...details, answer: finalMessage(transcript, ANSWER_CHARACTERS) },
      proposal: propose("literal_string_missing", "Have the skill produce this text.", expected),
    };
  },
});

function unreadFile(expected: string, path: string): Finding {
  return { status: "UNAVAILABLE", expected, actual: "not searched", hint: `${quoted(path)} cannot be read as text` };
}

function nearMiss(hit: PassagePlace | undefined): string {
  if (!hit) return "";
  const remedy = hit.scope === "skill" ? "" : `, which \`in: ${hit.scope}\` would search`;
  return `; it stands in ${hit.name} (line ${hit.line})${remedy}`;
}

export const outputNotContains = defineKind({
  schema: checkSchema("output_not_contains", searchFields),
  subject: ({ value }) => value,
  describe: ({ value, regex }) => `output does not ${regex ? "match" : "contain"} ${quoted(value)}`,
  reads: () => ["transcript"],
  onlyForbids: () => true,
  withSkill,
  compile: async (spec) => compileSearch(spec),
  async grade(spec, { evidence }) {
    const expected = `absence of ${spec.value}`;
    const transcript = transcriptOf(evidence);
    if ("unavailable" in transcript) return withoutTranscript(spec.kind, expected, transcript.unavailable);
    const scope = spec.in ?? "transcript";
    const files = scope === "work" ? await searchWrittenFiles(evidence, spec) : {};
    let { hit } = await searchTranscript(transcript, spec, scope);
    if (hit && scope === "work" && (await stoodInChangedFile(evidence, transcript, spec))) hit = undefined;
    // Bytes that were not UTF-8 could have been the very letters that are forbidden.
    const couldHide = !hit && transcript.format !== "events" && /\P{ASCII}/u.test(spec.value);
    if (couldHide && (await searchTranscript(transcript, { value: "\ufffd" }, scope)).hit) {
      return withoutTranscript(spec.kind, expected, "part of the transcript is not UTF-8 text; save it as UTF-8");
    }
    const details = { transcript_span: spanOf(hit, evidence) };
    const place = files.hit ? `the file ${quoted(files.hit)}` : hit && `${hit.name} (transcript line ${hit.line})`;
    if (!place && files.unread) return unreadFile(expected, files.unread);
    if (!place) return { status: "PASS", expected, actual: "absent", details };
    return {
      status: "FAIL",
      expected,
      actual: "present",
      hint: `${quoted(spec.value)} ${spec.regex ? "matches" : "stands"} in ${place}`,
      details: { ...details, violation: true },
      proposal: propose("forbidden_string_present", "Keep the skill from producing this text.", spec.value),
    };
  },
});

/** The path is the transcript's name in the attempt's folder, so that results hold no path of this machine. */
function spanOf(hit: PassagePlace | undefined, { transcript, files }: Evidence) {
  if (!hit) return null;
  const path = files && transcript.status === "available" ? basename(transcript.path) : "transcript.jsonl";
  return { start_line: hit.line, end_line: hit.line, transcript_path: path };
}
