import type { Settings } from "../../model/settings.ts";
import { USAGE_EXIT_CODE } from "../../model/status.ts";
import { type Block, list, paragraph, table } from "../../report/markup/document.ts";
import { assessPromotion, isPromoted, markPromoted, promotionMarker, type Readiness } from "../../store/promotion.ts";
import type { Answer } from "../answer.ts";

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

function describeReadiness({ ready, obstacles, days }: Readiness): Block[] {
  const test = `a green record for each of the last ${days.length} days, and no bypass`;
  const rows = days.map(({ day, runs, passed_runs, bypasses, green }) => {
    const record = runs === 0 ? "none" : green ? "green" : "red";
    return [day, record, `${passed_runs}/${runs}`, bypasses > 0 ? String(bypasses) : ""];
  });
  return [
    paragraph(ready ? `Ready for promotion: there is ${test}.` : `Not ready for promotion. It needs ${test}.`),
    ...list(obstacles),
    ...table(["Day", "Record", "Runs passed", "Bypasses"], rows),
    ...(ready ? [] : [paragraph("`eval-harness promote --force` promotes anyway.")]),
  ];
}
