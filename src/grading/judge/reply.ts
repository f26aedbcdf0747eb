import type { Vote } from "../../model/evidence.ts";
import { isJsonObject, tryParseJson } from "../../system/json-values.ts";
import { inline } from "../check-kind.ts";

const VERDICT = "(?<verdict>PASS|FAIL|UNKNOWN)";
const NUMBERED = /^(?:[-#*]+ )?(?:(?:statement )?#?(?<number>\d+) ?(?:[:.)-] ?|$| (?=PASS|FAIL)))?(?<rest>.*)$/is;
/** Where a verdict may stand on its line. It must stand alone: "PASS is not deserved" is none. */
const PLACES = [
  new RegExp(`^(?:verdict: ?)?${VERDICT}(?:$| ?[.:,;(–—] ?| ?- |-$| (?=because|regardless))(?<reason>.*)$`, "is"),
  new RegExp(`^${VERDICT} (?!(?:is|was|would|could|cannot|seems|or|if|only|unless)\\b|/)(?<reason>.*)$`, "s"),
  new RegExp(`^(?<reason>.*(?:[.:;>→–—]| -| so| therefore,?)) ?${VERDICT}(?<mark> regardless)?\\.?$`, "s"),
  new RegExp(`^.*?(?: [-–—]|[Vv]erdict:) ${VERDICT}(?: [-–—]|[.:,]| (?=regardless))(?<reason>.*)$`, "s"),
];
const QUOTATION = /"[^"]*"|`[^`]*`/g;
/** As in "Pass: false". */
const DENIAL = /^(false|no|0) ?($|[.,;(–—]|- )/i;
const SECOND_THOUGHT = /(?:\b(?:reflection|actually|rather|verdict|overall|so|therefore|wait)\W+|[.;] )(PASS|FAIL)\b/gi;
/** As in "FAILED - the log ends: PASS". */
const FIRST_THOUGHT = /^(PASS|FAIL)(?:ED|E?S)\b/g;
/** Some models think aloud before they answer. Thoughts that never end hold no answer. */
const THOUGHTS = /^\s*<think>.*?(<\/think>|$)/s;
const SUMMARY_LINE = /^[-#* ]*(summary|overall|total)\b/i;
const [REASON_CHARACTERS, LINE_CHARACTERS] = [400, 4000];

/** `unread`: the reply says nothing clear about the statement, as against saying that the evidence does not show it. */
export type ReadVote = Vote & { unread?: true };

interface VerdictLine {
  verdict: string;
  reason: string;
  line: string;
}

/** One vote a statement. Anything but one unambiguous verdict on it is an abstention. */
export function parseReply(reply: string, statements: number, artifact: string): ReadVote[] {
  const verdicts = new Map<number, VerdictLine[]>();
  let current: VerdictLine | undefined;
  let [hasPreamble, heading] = [false, statements === 1 ? 1 : undefined];
  for (const line of linesOfReply(reply.replace(THOUGHTS, ""), artifact)) {
    // A word on all the statements together is no second verdict on the last one.
    if (statements > 1 && SUMMARY_LINE.test(line)) continue;
    const { number, rest = "" } = NUMBERED.exec(withoutDecoration(line))?.groups ?? {};
    if (number !== undefined && statements > 1) [heading, current] = [Number(number), undefined];
    const { verdict, reason = "", mark = "" } = PLACES.map((place) => place.exec(rest)?.groups).find(Boolean) ?? {};
    const about = number === undefined ? heading : Number(number);
    if (verdict === undefined || about === undefined) {
      if (current) current.reason += ` ${line}`;
      else hasPreamble = true;
      continue;
    }
    current = { verdict: verdict.toUpperCase(), reason: `${mark} ${reason}`.trim(), line };
    verdicts.set(about, [...(verdicts.get(about) ?? []), current]);
  }

  const isEcho = ({ line }: VerdictLine) => (hasPreamble || line.length > "1: PASS".length) && artifact.includes(line);
  const unread = (reason: string): ReadVote => ({ verdict: null, reason, unread: true });
  return Array.from({ length: statements }, (_, index): ReadVote => {
    const given = verdicts.get(index + 1) ?? [];
    const [first] = given;
    if (!first) return unread(`no verdict in the reply ${JSON.stringify(inline(reply.trim(), 80))}`);
    if (given.some((other) => other.verdict !== first.verdict || contradictsItself(other))) {
      return unread("the reply gives both verdicts");
    }
    if (given.every(isEcho)) return unread("the reply only repeats a verdict that stands in the artifact");
    const reason = inline(first.reason.trim(), REASON_CHARACTERS);
    if (first.verdict === "PASS" || first.verdict === "FAIL") return { verdict: first.verdict, reason };
    return { verdict: null, reason: `the evidence does not show it: ${reason}` };
  });
}

/** JSON and the rows of a table become lines of the usual form. */
function linesOfReply(reply: string, artifact: string): string[] {
  const json = reply.slice(
    Math.max(0, reply.search(/[[{]\s*["{]/)),
    Math.max(...[..."]}"].map((end) => reply.lastIndexOf(end))) + 1,
  );
  const fromJson = artifact.includes(json) ? [] : linesOfJson(tryParseJson(json));
  const text = fromJson.length > 0 ? reply.replace(json, () => `\n${fromJson.join("\n")}\n`) : reply;
  return text.split("\n").flatMap((raw) => {
    const line = raw.trim().slice(0, LINE_CHARACTERS);
    if (line === "" || line.startsWith("```")) return [];
    if (!line.startsWith("|"))
      return /^\{.*\},?$/.test(line) && !artifact.includes(line) ? linesOfJson(tryParseJson(line)) : [line];
    // Any other line that starts with a bar is quoted from the artifact.
    const [, number = "", ...cells] = line.split("|").map((cell) => withoutDecoration(cell).trim());
    const found = cells.filter((cell) => /^(PASS|FAIL|UNKNOWN)( regardless)?$/i.test(cell));
    const reason = cells.findLast((cell) => cell !== "" && !found.includes(cell)) ?? "";
    return artifact.includes(line)
      ? []
      : found.map((verdict) => `${Number.parseInt(number, 10)}: ${verdict} - ${reason}`);
  });
}

function linesOfJson(value: unknown, number?: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => linesOfJson(item, index + 1));
  if (typeof value === "string") return number === undefined ? [] : [`${number}: ${value}`];
  if (!isJsonObject(value)) return [];
  const verdict = value.verdict ?? value.result ?? value.status;
  if (typeof verdict !== "string") {
    return Object.entries(value).flatMap(([key, field]) => linesOfJson(field, /\d+$/.exec(key)?.[0]));
  }
  const own = [value.number, value.statement, value.id, number].find((field) => /^\d+$/.test(String(field)));
  const reason = String(value.reason ?? value.evidence ?? value.explanation ?? "").replaceAll("\n", " ");
  return [`${own === undefined ? "" : `${own}: `}${verdict} - ${reason}`];
}

function withoutDecoration(line: string): string {
  return line.replace(/\*\*|[✅❌] ?/gu, "").replace(/[[<](PASS|FAIL|UNKNOWN)[\]>](?: -|:)?/, "$1 -");
}

function contradictsItself({ verdict, reason }: VerdictLine): boolean {
  if (verdict === "PASS" && DENIAL.test(reason.trim())) return true;
  const thoughts = [...reason.matchAll(FIRST_THOUGHT), ...reason.replace(QUOTATION, "").matchAll(SECOND_THOUGHT)];
  return thoughts.some(([, other = ""]) => other !== verdict && other === other.toUpperCase());
}
