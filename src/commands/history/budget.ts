import { usageRefusal } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";
import { counted, formatUsd } from "../../report/figures.ts";
import { note, paragraph, table } from "../../report/markup/document.ts";
import { appendEvent } from "../../store/history.ts";
import { type DaySpend, readDaySpend, settleDay, whyBlocked } from "../../store/ledger.ts";
import type { Answer } from "../answer.ts";

export function showBudget(settings: Settings): Answer {
  const spend = readDaySpend(settings);
  const cap = settings.budget.dailyUsd;
  const blocked = cap === undefined ? undefined : whyBlocked(spend, cap);
  const complete = spend.unknown.length === 0;
  const unknown = unknownByRun(spend);
  const spent = `${complete ? "" : "at least "}${formatUsd(spend.measuredUsd)} spent`;
  const limit = cap === undefined ? "; no daily budget is set" : ` of ${formatUsd(cap)}`;
  const measuredRows = [...spend.usdByModel].map(([model, usd]) => [model, formatUsd(usd)]);
  const unknownRows = unknown.map((row) => [row.run_id, row.model, String(row.entries)]);
  return {
    document: {
      schema_version: 1,
      day: spend.day,
      time_zone: settings.budget.timeZone,
      budget_usd: cap ?? null,
      spent_usd: complete ? spend.measuredUsd : null,
      measured_subtotal_usd: spend.measuredUsd,
      by_model: Object.fromEntries(spend.usdByModel),
      unknown,
      blocked: blocked ?? null,
    },
    blocks: [
      paragraph(`${spend.day} (${settings.budget.timeZone}): ${spent}${limit}.`),
      table(["Model", "Measured"], measuredRows),
      table(["Unknown spend in run", "Model", "Entries"], unknownRows),
      blocked && paragraph(`Runs are blocked. ${blocked}`),
      note(`Ledger: ${spend.file}`),
    ],
  };
}

/** Puts a figure on today's unknown spend, so that gated runs can go on. */
export function reconcileBudget(settings: Settings, { usd, reason }: { usd: number; reason?: string }): Answer {
  const spend = readDaySpend(settings);
  const entries = spend.unknown.length;
  if (entries === 0) throw usageRefusal(`All spend on ${spend.day} is known, so there is nothing to reconcile.`);
  const runIds = [...new Set(spend.unknown.map((entry) => entry.run_id))];
  appendEvent(settings.stateDir, { event: "reconcile", day: spend.day, usd, entries, run_ids: runIds, reason });
  settleDay(spend, usd);
  const after = showBudget(settings);
  const settled = paragraph(`Settled ${counted(entries, "entry", "entries")} of unknown cost at ${formatUsd(usd)}.`);
  return { ...after, blocks: [settled, after.blocks] };
}

function unknownByRun(spend: DaySpend) {
  const rows = new Map<string, { run_id: string; model: string; entries: number }>();
  for (const { run_id, model } of spend.unknown) {
    const key = `${run_id} ${model}`;
    rows.set(key, { run_id, model, entries: (rows.get(key)?.entries ?? 0) + 1 });
  }
  return [...rows.values()];
}
