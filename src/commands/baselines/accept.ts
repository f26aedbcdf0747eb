import { createEnvironmentReader } from "../../evidence/inputs/environment.ts";
import { caseName, isMalformed, type SuiteEntry } from "../../model/case.ts";
import { stillHolds } from "../../model/evidence.ts";
import type { Host } from "../../model/host.ts";
import { Refusal } from "../../model/problem.ts";
import type { CaseResult } from "../../model/results/case-result.ts";
import type { Settings } from "../../model/settings.ts";
import { STRICT_EXIT_CODES, USAGE_EXIT_CODE } from "../../model/status.ts";
import { paragraph } from "../../report/markup/document.ts";
import { finishBaselineWrites, updateBaselines } from "../../store/baseline-writes.ts";
import { baselinePath, toBaseline, trustedBaseline } from "../../store/baselines.ts";
import { loadSuite } from "../../suite/suite.ts";
import { displayPath } from "../../system/paths.ts";
import type { Answer } from "../answer.ts";
import { type CaseFlags, findRecordedCase } from "../named-case.ts";

export interface AcceptOptions extends CaseFlags {
  run?: string;
  blessEnv?: boolean;
  /** Asked before the environment is adopted. */
  confirm(question: string): Promise<boolean>;
}

const DECLINED_EXIT_CODE = 1;

/** Makes a recorded pass the case's baseline. It runs nothing. */
export async function accept(settings: Settings, host: Host, options: AcceptOptions): Promise<Answer> {
  const { blessEnv = false } = options;
  const entry = selectEntry(settings, options);
  const name = caseName(entry);
  finishBaselineWrites(settings.stateDir);
  trustedBaseline(entry.skill, entry.id);
  const { runId, result } = findRecordedCase(settings, host, name, options.run);
  if (!result.passed) {
    const message = `${name} is ${result.status} in run ${runId}, and only a PASS can be accepted.`;
    throw new Refusal({ message, fix: "Make it pass, or choose another run with --run." }, STRICT_EXIT_CODES.FAIL);
  }
  if (hasChangedSince(settings, entry, result)) {
    host.notify({ type: "warning", message: `The inputs or checks of ${name} have changed since run ${runId}.` });
  }
  const model = result.env_manifest.model_id ?? "unknown";
  const question = `Adopt the environment of run ${runId} (model ${model}) as the baseline's for ${name}?`;
  if (blessEnv && !(await options.confirm(question))) {
    const fix = "To bless without being asked, add --yes.";
    throw new Refusal({ message: "Nothing was changed.", fix }, DECLINED_EXIT_CODE);
  }

  const file = baselinePath(entry.skill, entry.id);
  const { keptEnvironment } = await updateBaselines(settings.stateDir, () => {
    const kept = blessEnv ? undefined : trustedBaseline(entry.skill, entry.id)?.env_manifest;
    const fresh = toBaseline(result, { runId, trigger: blessEnv ? "accept-bless-env" : "accept" });
    const baseline = { ...fresh, env_manifest: kept ?? fresh.env_manifest };
    const audit = { event: "accept", skill: result.skill, case_id: entry.id, run_id: runId, bless_env: blessEnv };
    return { writes: [{ file, baseline }], audit, keptEnvironment: kept !== undefined };
  });
  const shown = displayPath(settings.root, file);
  const environment = keptEnvironment
    ? "It keeps its earlier environment; --bless-env adopts the run's."
    : "It has that run's environment.";
  return {
    document: { schema_version: 1, run_id: runId, written: [shown], kept_environment: keptEnvironment },
    blocks: [paragraph(`Accepted ${name} from run ${runId} into ${shown}. ${environment}`)],
  };
}

function selectEntry(settings: Settings, options: AcceptOptions): SuiteEntry {
  try {
    return loadSuite(settings, { skills: [options.skill], cases: [options.case] }).entries[0] as SuiteEntry;
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(error.problem, USAGE_EXIT_CODE) : error;
  }
}

function hasChangedSince(settings: Settings, entry: SuiteEntry, { env_manifest: then }: CaseResult): boolean {
  if (isMalformed(entry) || then.inputs_sha === undefined) return false;
  const now = createEnvironmentReader(settings)(entry, { model: then.model_id ?? "" });
  return !stillHolds(then, now);
}
