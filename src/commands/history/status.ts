import { join } from "node:path";
import { Refusal } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { USAGE_EXIT_CODE } from "../../model/status.ts";
import { timestamp } from "../../model/text.ts";
import { counted } from "../../report/figures.ts";
import { type Block, list, note, paragraph, strong, table } from "../../report/markup/document.ts";
import { terminalText } from "../../report/markup/escape.ts";
import { historyPath, readHistory } from "../../store/history.ts";
import { assessPromotion, isPromoted, markPromoted, promotionMarker, type Readiness } from "../../store/promotion.ts";
import { findRun, isOrdinaryRun, readResults } from "../../store/runs.ts";
import { readText, statOf } from "../../system/files.ts";
import type { Answer } from "../answer.ts";

export interface StatusRequest {
  skill?: string;
  latest?: boolean;
  promotionReady?: boolean;
  json?: boolean;
}

const RUNS_SHOWN = 10;

export function status(settings: Settings, request: StatusRequest): Answer {
  if (request.promotionReady) return promote(settings, { check: true });
  if (request.latest) return latestRun(settings, request);
  const blocking = isPromoted(settings.stateDir);
  const mode = blocking ? "BLOCKING" : "WARN-ONLY";
  const meaning = blocking
    ? "a regression exits 12."
    : "without --strict a regression only warns, until `eval-harness promote`.";
  const runs = recordedRuns(settings, request.skill).slice(-RUNS_SHOWN).reverse();
  return {
    document: { schema_version: 1, mode, state_dir: settings.stateDir, runs },
    blocks: [paragraph(strong(mode), `: ${meaning}`), runTable(runs, request.skill)],
  };
}

function latestRun(settings: Settings, { skill, json }: StatusRequest): Answer {
  const id = skill === undefined ? undefined : recordedRuns(settings, skill).at(-1)?.run_id;
  if (skill !== undefined && id === undefined) {
    throw new Refusal({ message: `No run of ${skill} is recorded.`, fix: "Make one with `eval-harness run`." });
  }
  const { dir } = findRun(settings.stateDir, id);
  if (json) return { document: readResults(dir) };
  const diff = join(dir, "diff.md");
  if (!statOf(diff))
    throw new Refusal({ file: dir, message: "The newest run has not finished.", fix: "Wait for it, or run again." });
  return { document: {}, preface: () => terminalText(readText(diff, Number.POSITIVE_INFINITY)) };
}

export function trend(settings: Settings, options: { skill?: string; last: number }): Answer {
  const history = readHistory(settings.stateDir);
  const runs = recordedRuns(settings, options.skill, history).slice(-options.last);
  const unreadable = history.filter((entry) => entry.kind === "unreadable").length;
  const gap = note(`${counted(unreadable, "line")} of ${historyPath(settings.stateDir)} cannot be read.`);
  return {
    document: { schema_version: 1, runs, unreadable_lines: unreadable },
    blocks: [runTable(runs, options.skill), unreadable > 0 && gap],
  };
}

/** Oldest first. With a skill, a run of several skills gives that skill's own verdict and counts. */
export function recordedRuns(settings: Settings, skill?: string, history = readHistory(settings.stateDir)) {
  return history.flatMap((entry) => {
    if (entry.kind !== "run" || !isOrdinaryRun(entry.run.run_id)) return [];
    const { run, at } = entry;
    const skills = run.skill === undefined ? Object.keys(run.skills ?? {}) : [run.skill];
    if (skill !== undefined && !skills.includes(skill)) return [];
    const figures = (skill !== undefined && run.skills?.[skill]) || { ...run.summary, verdict: run.verdict };
    return {
      run_id: run.run_id,
      timestamp: at ? timestamp(at) : null,
      trigger: run.trigger ?? null,
      verdict: figures.verdict,
      pass: figures.pass ?? null,
      total: figures.total ?? null,
      skills: skill === undefined ? skills : [skill],
    };
  });
}

function runTable(runs: ReturnType<typeof recordedRuns>, skill?: string): Block {
  if (runs.length === 0) return paragraph(`No run${skill === undefined ? "" : ` of ${skill}`} is recorded.`);
  const rows = runs.map(({ run_id, trigger, verdict, pass, total, skills }) => [
    run_id,
    trigger ?? "",
    verdict,
    `${pass ?? "?"}/${total ?? "?"}`,
    skills.length > 3 ? `${skills.length} skills` : skills.join(", "),
  ]);
  return table(["Run", "Trigger", "Verdict", "Passed", "Skill"], rows);
}

export function promote(settings: Settings, options: { check?: boolean; force?: boolean }): Answer {
  const { stateDir } = settings;
  const readiness = assessPromotion(settings);
  const already = isPromoted(stateDir);
  const promotes = !already && !options.check && (readiness.ready || options.force === true);
  if (promotes) markPromoted(stateDir, { forced: options.force === true, auto: false });

  const promoted = already || promotes;
  const blocking = `a regression exits 12. To go back to warnings, delete ${promotionMarker(stateDir)}.`;
  return {
    document: { schema_version: 1, promoted, ...readiness },
    blocks:
      promoted && !options.check
        ? [paragraph(already ? `Already promoted: ${blocking}` : `Promoted: from now on ${blocking}`)]
        : describeReadiness(readiness),
    exitCode: (options.check ? readiness.ready : promoted) ? 0 : USAGE_EXIT_CODE,
  };
}

function describeReadiness({ ready, obstacles, days }: Readiness): Block {
  const test = `a green record for each of the last ${days.length} days, and no bypass`;
  const rows = days.map(({ day, runs, passed_runs, bypasses, green }) => {
    const record = runs === 0 ? "none" : green ? "green" : "red";
    return [day, record, `${passed_runs}/${runs}`, bypasses > 0 ? String(bypasses) : ""];
  });
  return [
    paragraph(ready ? `Ready for promotion: there is ${test}.` : `Not ready for promotion. It needs ${test}.`),
    list(obstacles),
    table(["Day", "Record", "Runs passed", "Bypasses"], rows),
    !ready && paragraph("`eval-harness promote --force` promotes anyway."),
  ];
}
