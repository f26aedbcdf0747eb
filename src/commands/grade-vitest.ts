import { secretsOf } from "../agent/setup-identity.ts";
import { compareCase } from "../compare/comparison.ts";
import { tryParseJson } from "../evidence/json-values.ts";
import { createRedactor } from "../evidence/redaction.ts";
import { isVitestReport } from "../evidence/vitest-report.ts";
import type { CaseResult } from "../model/case-result.ts";
import type { Host } from "../model/host.ts";
import { LIMITS } from "../model/limits.ts";
import { readText } from "../system/files.ts";

export interface VitestReport {
  file: string;
  json: unknown;
}

/** Nothing if the file is no Vitest report. The reason for which it is no manifest either is then the one to show. */
export function readVitestReport(file: string): VitestReport | undefined {
  try {
    // A report holds the transcripts of all its tests.
    const json = tryParseJson(readText(file, LIMITS.transcriptBytes));
    return isVitestReport(json) ? { file, json } : undefined;
  } catch {
    return undefined;
  }
}

export async function gradeVitestReports(
  reports: VitestReport[],
  { root, baselineRoot }: { root?: string; baselineRoot?: string },
  host: Host,
): Promise<CaseResult[]> {
  if (reports.length === 0) return [];
  const { vitestCases } = await import("./vitest-cases.ts");
  const redactor = createRedactor(secretsOf(undefined, host.env));
  const cases = vitestCases(reports, { root: root ?? host.cwd, baselineRoot, redactor });
  return cases.map(({ outcome, baseline }) => compareCase(outcome, baseline));
}
