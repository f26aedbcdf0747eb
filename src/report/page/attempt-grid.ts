import { posix } from "node:path";
import { sumOf } from "../../model/collections.ts";
import type { AttemptRecord, CaseResult } from "../../model/results/case-result.ts";
import {
  type CheckResult,
  isFromSampling,
  isHarnessError,
  isMetric,
  pairChecks,
} from "../../model/results/check-result.ts";
import { labelOf, tallyText, unmetChecks } from "../../model/results/unmet-checks.ts";
import { sizeOf } from "../../stats/sequential.ts";
import { code, joined, list, note, type Text } from "../markup/document.ts";
import { htmlText } from "../markup/escape.ts";
import { inlineHtml, remark, sideBySide, toHtml } from "../markup/html.ts";
import { badgeOf } from "../severity.ts";
import { brief, type DisplayLimits, series } from "../view.ts";
import { type AttemptPlace, attemptHtml, diffsHtml, type EvidenceReader, type ShownAttempt } from "./attempt.ts";

type MadeAttempt = Pick<AttemptRecord, "status" | "sample" | "fault"> & { grading_manifest: AttemptPlace | null };

interface GridAttempt extends MadeAttempt {
  /** As the page's address has it: `now-3`. */
  id: string;
  title: string;
  /** What it found for each of the case's checks. */
  found: Map<CheckResult, CheckResult>;
}

/** Each side starts with the attempt to read first: the base's best, and the worst here. */
export interface CaseAttempts {
  base: GridAttempt[];
  now: GridAttempt[];
  reader?: EvidenceReader;
}

function madeNow({ attempts, status, grading_manifest }: CaseResult): MadeAttempt[] {
  const isOnlyEvidence = grading_manifest && !attempts.some((attempt) => attempt.grading_manifest);
  return isOnlyEvidence ? [{ status, sample: 1, grading_manifest }] : attempts;
}

function madeOnBase({ base_run, baseline, status, flaky, evaluation_type }: CaseResult): MadeAttempt[] {
  if (base_run?.attempts.length) return base_run.attempts;
  const isCompared = status !== "PASS" || flaky || evaluation_type === "product";
  return isCompared && baseline?.evidence ? [{ ...baseline, sample: 1, grading_manifest: baseline.evidence }] : [];
}

export function attemptsOf(result: CaseResult, reader?: EvidenceReader): CaseAttempts {
  const side = (name: "Base" | "Now", made: MadeAttempt[]) =>
    made.map((attempt): GridAttempt => {
      const { sample, grading_manifest: place } = attempt;
      const pairs = pairChecks((place && reader?.checks(place)) ?? [], result.checks);
      const found = new Map(pairs.map(({ before, now }) => [now, before]));
      return { ...attempt, id: `${name.toLowerCase()}-${sample}`, title: `${name}, attempt ${sample}`, found };
    });
  const score = ({ found }: GridAttempt) => sumOf(found.values(), (check) => check.score ?? 0);
  const [blamed] = unmetChecks(result).filter((check) => !isFromSampling(check));
  const rank = ({ status, found }: GridAttempt) =>
    status === "PASS" ? 2 : Number(!!blamed && found.get(blamed)?.passed === true);
  const worse = (a: GridAttempt, b: GridAttempt) => rank(a) - rank(b) || score(a) - score(b);
  return {
    base: side("Base", madeOnBase(result)).sort((a, b) => worse(b, a)),
    now: side("Now", madeNow(result)).sort(worse),
    reader,
  };
}

/** Checks by attempts. Each cell opens its attempt. */
export function gridHtml(result: CaseResult, { base, now }: CaseAttempts, limits: DisplayLimits): string {
  if (base.length + now.length < 2) return "";
  const sides = [
    { title: "Base", attempts: base, tally: "base_tally" as const },
    { title: "Now", attempts: now, tally: "tally" as const },
  ].filter(({ attempts }) => attempts.length > 0);
  const cells = (cell: (attempt: GridAttempt) => string, check?: CheckResult) =>
    sides.map(({ attempts, tally }) => {
      const inOrder = attempts.toSorted((a, b) => a.sample - b.sample).map(cell);
      return `<td>${inOrder.join("")} <span class="held">${tallyText(check?.[tally])}</span></td>`;
    });
  const button = ({ id, title }: GridAttempt, kind: string, says: string, text = "") =>
    `<button type="button" class="${kind}" data-attempt="${id}" title="${htmlText(`${title}: ${says}`)}">${text}</button>`;
  const rows = [...unmetChecks(result), ...result.checks.filter(({ status }) => status === "PASS")]
    .filter((check) => !isFromSampling(check) && !isHarnessError(check))
    .slice(0, limits.checks)
    .map((check) => {
      const cell = (attempt: GridAttempt) => {
        const found = attempt.found.get(check);
        if (!found) return button(attempt, "level", "no result", "–");
        const score = isMetric(found) ? found.score?.toFixed(2) : undefined;
        return button(attempt, `${score ? "score" : "sign"} ${badgeOf(found.status).tone}`, found.status, score);
      };
      return `<tr><th scope="row">${inlineHtml(brief(labelOf(check)))}</th>${cells(cell, check).join("")}</tr>`;
    });
  const numbers = cells((attempt) => button(attempt, "level", attempt.status, String(attempt.sample)));
  const titles = sides.map(({ title }) => `<th>${title}</th>`).join("");
  const isEarlier = result.checks.some(({ base_tally }) => base_tally && sizeOf(base_tally) > base.length);
  const hint = `Choose a cell to read that attempt.${isEarlier ? " The base's counts include earlier runs." : ""}`;
  return `<table class="grid"><tr><th></th>${titles}</tr><tr><th>Attempt</th>${numbers.join("")}</tr>${rows.join("")}</table>${remark(hint)}`;
}

/** Every attempt while there is room, of which the page shows one a side. */
export function attemptsHtml(result: CaseResult, { base, now, reader }: CaseAttempts, room: number): string {
  const firsts: ShownAttempt[] = [];
  const column = (attempts: GridAttempt[], first: string) => {
    let left = room / 2;
    const panes = attempts.map((attempt, index) => {
      const { id, title, status, fault, found, grading_manifest: place } = attempt;
      const shown = place && left > 0 ? reader?.attempt(place) : undefined;
      if (shown && index === 0 && !shown.problem) firsts.push(shown);
      const folder = place && ["Its folder: ", code(posix.join(place.run_id ?? "", place.path, ".."))];
      const why = !place ? "It left no evidence." : !shown && "This page does not hold it.";
      const unmet = [...found.values()]
        .filter((check) => check.status !== "PASS")
        .map((check) => [badgeOf(check.status), " ", brief(check.diff_hint || labelOf(check))]);
      const rank = index === 0 && attempts.length > 1 && ` (${first} of ${attempts.length})`;
      const label = inlineHtml([title, rank, " ", badgeOf(status)]);
      const html =
        toHtml(list(fault ? [brief(fault.message)] : unmet)) +
        (shown ? attemptHtml(shown) : "") +
        remark(joined([why, folder], " "));
      left -= html.length;
      return `<div class="attempt" data-pane="${id}"${index > 0 ? " hidden" : ""}><h4>${label}</h4>${html}</div>`;
    });
    return panes.join("");
  };
  const [before, after] = [base[0], now[0]];
  if (!after) return "";
  if (!before) return (result.passed ? "" : remark(whyNoBase(result))) + column(now, "the worst");
  const columns = sideBySide(column(base, "the best"), column(now, "the worst"));
  const [was, is] = firsts;
  if (!was || !is || !before.grading_manifest || !after.grading_manifest) return columns;
  const diffs = reader?.diffs(before.grading_manifest, after.grading_manifest) ?? [];
  const isCut = firsts.some(({ steps }) => steps.some(({ kind }) => kind === "gap"));
  const calls = isCut ? [] : [onlyIn(was, is, "Only the base called "), onlyIn(is, was, "Only now it called ")].flat();
  const noCalls = isCut ? "There are too many steps to compare the tool calls." : "No tool call differs.";
  const same = joined([calls.length === 0 && noCalls, diffs.length === 0 && "No file differs."], " ");
  const compared = note(`From attempt ${before.sample} on the base to attempt ${after.sample} now. `, same);
  return toHtml(compared, list(calls)) + diffsHtml(diffs) + columns;
}

function onlyIn(one: ShownAttempt, other: ShownAttempt, opening: string): Text[] {
  const callsOf = ({ steps }: ShownAttempt) =>
    new Set(steps.flatMap((step) => (step.kind === "tool" ? `${step.tool} ${step.gist}` : [])));
  const others = callsOf(other);
  const own = [...callsOf(one)].filter((call) => !others.has(call));
  return own.length > 0 ? [[opening, series(own, 5, code)]] : [];
}

function whyNoBase({ compare_to_baseline, baseline }: CaseResult): string {
  if (!compare_to_baseline) return "This case is not compared with a base.";
  return baseline
    ? `The base was not attempted in this run, and ${brief(baseline.source.description)} links no transcript.`
    : "There is no attempt of a base to compare with.";
}
