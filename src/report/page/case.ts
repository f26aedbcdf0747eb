import type { CaseResult } from "../../model/results/case-result.ts";
import type { CheckResult } from "../../model/results/check-result.ts";
import { baseChecksOf, reasonOf, unmetChecks } from "../../model/results/unmet-checks.ts";
import { clip } from "../../model/text.ts";
import { counted, formatCost, formatDuration } from "../figures.ts";
import { type Block, flatten, joined, list, note, paragraph, type Text, table } from "../markup/document.ts";
import { detailsHtml, inlineHtml, remark, sideBySide, toHtml } from "../markup/html.ts";
import { caseCommands, caseFacts } from "../sections/case-details.ts";
import { causeOf } from "../sections/causes.ts";
import { checkEvidence, checkTitle, valueBlock } from "../sections/check-details.ts";
import {
  dimensionsOf,
  IID_NOTE,
  RELIABILITY_COLUMNS,
  reliabilityCells,
  showsReliability,
} from "../sections/measures.ts";
import { nextStepFor } from "../sections/ways-to-green.ts";
import { badgeOf, isReused, severityOf } from "../severity.ts";
import { brief, type DisplayLimits, name, nameOf, omitted, type ReportView } from "../view.ts";
import { diffsHtml } from "./attempt.ts";
import { attemptsHtml, type CaseAttempts, gridHtml } from "./attempt-grid.ts";
import { reliabilityPlot, scorePlot } from "./plots.ts";

export function caseRowHtml(result: CaseResult): string {
  const severity = severityOf(result);
  const tags = [severity === "known" && "known failure", result.flaky && "flaky", isReused(result) && "reused"];
  const reason = joined([...tags, result.status !== "PASS" && clip(reasonOf(result), 160)], " · ");
  return [
    `<span>${inlineHtml(badgeOf(severity === "regression" ? "REGRESSION" : result.status))}</span>`,
    inlineHtml(nameOf(result)),
    `<span class="reason one-line">${inlineHtml(reason)}</span>`,
    `<span class="time quiet">${result.duration_ms === null ? "" : formatDuration(result.duration_ms)}</span>`,
  ].join("");
}

/** A reviewer's questions, in order. The attempts may take about `room` characters. */
export function caseDetailsHtml(result: CaseResult, view: ReportView, attempts: CaseAttempts, room: number): string {
  const { limits } = view;
  const section = (title: string, html: string) => html && `<h3>${title}</h3>${html}`;
  const scores = dimensionsOf(result).slice(0, limits.checks);
  const plot = scorePlot("Scores", scores, ({ dimension }) => inlineHtml(name(dimension)));
  const facts = toHtml(about(result), caseFacts(result, limits)) + reliability(result);
  const step = nextStepFor(result, view);
  const found = checks(result, attempts, limits) + gridHtml(result, attempts, limits) + plot;
  const did = attemptsHtml(result, attempts, room);
  return [
    toHtml(result.description && paragraph(brief(result.description)), cautions(result, limits)),
    section(result.status === "FAIL" ? "What failed" : "What the checks found", found),
    section("What changed in the skill", changes(result, limits)),
    section(attempts.base.length > 0 ? "What the agent did differently" : "What the agent did", did),
    section(step ? "What to do" : "Run it again", toHtml(step && paragraph(step), caseCommands(result, view))),
    `<div class="more-facts">${detailsHtml("Details and statistics", facts)}</div>`,
  ].join("");
}

function changes(result: CaseResult, limits: DisplayLimits): string {
  const { attribution, skill_diff, cause } = result;
  const observed = cause?.outcome !== "found" && attribution.explanation;
  const diffs = diffsHtml(skill_diff ?? []);
  const isLacking = !skill_diff && !cause && attribution.top.includes("SKILL_CHANGE");
  return (
    toHtml(observed && paragraph(clip(observed, limits.characters)), causeOf(result, limits)) +
    (cause?.outcome === "found" && diffs ? detailsHtml("All that changed", diffs) : diffs) +
    (isLacking ? remark("This run has no diff of it. A run with `--changed` has.") : "")
  );
}

function about({ evaluation_type, baseline, status, cost, env_manifest }: CaseResult): Block {
  const comparison = baseline && `${baseline.status} → ${status} against ${brief(baseline.source.description)}`;
  const model = env_manifest.model_id !== undefined && name(env_manifest.model_id);
  return note(joined([`${evaluation_type} case`, comparison, model, formatCost(cost)], " · "));
}

function cautions({ known_failure, not_run, warnings }: CaseResult, limits: DisplayLimits): Block {
  const caution = (badge: string, text: string): Text => [{ badge, tone: "caution" }, " ", brief(text)];
  return list([
    known_failure !== undefined && caution("Known failure", known_failure),
    not_run !== undefined && caution("Not run", not_run),
    ...warnings.slice(0, limits.checks).map((warning) => caution("Warning", warning)),
  ]);
}

/** Each check that failed in any attempt, with a failing value. Those that always held are folded. */
function checks(result: CaseResult, { now }: CaseAttempts, limits: DisplayLimits): string {
  const base = baseChecksOf(result);
  const passed = result.checks.filter((check) => check.status === "PASS");
  const failureOf = (check: CheckResult) =>
    now.map(({ found }) => found.get(check)).find((each) => each?.status === "FAIL");
  const unsteady = passed.flatMap((check) => {
    const failure = failureOf(check);
    return failure ? [{ ...failure, tally: check.tally, base_tally: check.base_tally }] : [];
  });
  const held = passed.filter((check) => !failureOf(check));
  const boxes = (all: CheckResult[]) =>
    all
      .slice(0, limits.checks)
      .map((check) => checkBox(check, base.get(check), limits))
      .join("") + toHtml(omitted(all.length, limits.checks, "check", "in results.json"));
  const sometimes = unsteady.sort((a, b) => (b.tally?.failures ?? 0) - (a.tally?.failures ?? 0));
  return (
    boxes(unmetChecks(result)) +
    (sometimes.length > 0 ? `<h4>Held well enough, but failed in some attempts</h4>${boxes(sometimes)}` : "") +
    (held.length > 0 ? detailsHtml(`${counted(held.length, "check")} held`, boxes(held), result.passed) : "")
  );
}

function checkBox(check: CheckResult, base: CheckResult | undefined, limits: DisplayLimits): string {
  const blocks = flatten(checkEvidence(check, limits));
  const values: Block[] = blocks.filter(
    (block) => block.type === "verbatim" && /^(Expected|Actual)$/.test(block.label ?? ""),
  );
  const rest = blocks.filter((block) => !values.includes(block));
  if (values.length > 0 && base && base.status !== check.status) {
    values.splice(-1, 0, ...flatten(valueBlock(`On the base (${base.status})`, base.actual, limits)));
  }
  const content = sideBySide(...values.map((block) => toHtml(block))) + toHtml(rest);
  const title = inlineHtml(checkTitle(check, limits));
  return `<div class="check">${blocks.length === 0 ? title : detailsHtml(title, content, check.status !== "PASS")}</div>`;
}

function reliability(result: CaseResult): string {
  if (!result.reliability || !showsReliability(result)) return "";
  if (result.reliability.status === "unavailable")
    return remark(`Reliability is unavailable: ${brief(result.reliability.reason)}.`);
  const drawing = reliabilityPlot([result], () => "Success rate");
  return drawing + toHtml(table(RELIABILITY_COLUMNS, [reliabilityCells(result)]), IID_NOTE);
}
