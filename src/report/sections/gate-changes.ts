import type { GateChange } from "../../model/results/pull-request.ts";
import type { Report } from "../../model/results/report.ts";
import { type Block, paragraph, type Text, titled } from "../markup/document.ts";
import { brief, name, type ReportView, someRows } from "../view.ts";

export const GATE_CHANGE_KINDS: Record<GateChange["kind"], string> = {
  case_removed: "Case removed",
  case_changed: "Case changed",
  baseline_changed: "Baseline changed",
  review_changed: "Review changed",
  settings_changed: "Setting changed",
};

/** Those that keep the verdict from PASS. */
export function pendingGateChanges({ change }: Report): GateChange[] {
  return change?.gate_changes_block ? change.gate_changes.filter((each) => each.accepted_by === undefined) : [];
}

export function gateChanges(view: ReportView): Block {
  const { change } = view.report;
  if (!change || change.gate_changes.length === 0) return [];
  const state = ({ accepted_by }: GateChange): Text => {
    if (accepted_by !== undefined) return ["accepted by ", name(accepted_by)];
    return change.gate_changes_block ? { badge: "to accept", tone: "review" } : "";
  };
  const isAccepted = (each: GateChange) => Number(each.accepted_by !== undefined);
  const changes = change.gate_changes.toSorted((a, b) => isAccepted(a) - isAccepted(b));
  return titled("Gate changes", [
    someRows(changes, view.limits, ["Change", "Of", "What differs", "State"], (each) => [
      GATE_CHANGE_KINDS[each.kind],
      name(each.subject),
      brief(each.description),
      state(each),
    ]),
    pendingGateChanges(view.report).length > 0 &&
      paragraph("These could make the check easier to pass, so the base branch's version counts for now."),
  ]);
}
