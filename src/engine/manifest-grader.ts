import { secretsOf } from "../agent/setup.ts";
import { type GradingManifest, modeOf } from "../evidence/manifest/format.ts";
import { ManifestRefusal, type OpenedManifest, openManifest } from "../evidence/manifest/open.ts";
import { createRedactor } from "../evidence/secrets/redaction.ts";
import type { GradingServices } from "../grading/check-kind.ts";
import { errorGrade } from "../grading/grade.ts";
import { gradeAttempt } from "../grading/grader.ts";
import type { CaseDefinition } from "../model/case.ts";
import { EnvironmentManifest } from "../model/environment.ts";
import type { Host } from "../model/host.ts";
import { describeProblem } from "../model/problem.ts";
import type { Grade } from "../model/results/check-result.ts";
import { parseCase } from "../suite/cases/parse.ts";
import { readVariable } from "../suite/settings/variables.ts";
import { tryParseJson } from "../system/json-values.ts";
import { defineTask } from "../system/workers/tasks.ts";

export interface Regraded extends Pick<OpenedManifest, "manifest" | "sha256" | "caseFile" | "usage" | "durationMs"> {
  file: string;
  definition: CaseDefinition;
  environment: EnvironmentManifest;
  grade: Grade;
}

export interface Refused {
  file: string;
  refusal: ManifestRefusal;
}

/** Manifests of one case lie side by side, so a small cache serves any number of them. */
const CACHED_CASES = 256;

export type ManifestGrader = (file: string) => Promise<Regraded | Refused>;

/** With no shell. A refusal is left out, since it would lose its class between threads. */
export const regradeTask = defineTask("grade manifests", async (input: { files: string[]; env: Host["env"] }) => {
  const grade = createManifestGrader({ env: input.env, signal: new AbortController().signal });
  const results = [];
  for (const file of input.files) results.push(await grade(file));
  return results.filter((result) => "manifest" in result);
});

export function createManifestGrader(
  host: Pick<Host, "env" | "signal">,
  shell?: GradingServices["shell"],
): ManifestGrader {
  const secrets = secretsOf(undefined, host.env);
  const redactor = secrets.length > 0 ? createRedactor(secrets) : undefined;
  const fixProposals = readVariable(host.env, "EVAL_AUTOFIX");
  const cases = new Map<string, ReturnType<typeof parseCase>>();

  function definitionOf({ manifest, caseText }: OpenedManifest, file: string): CaseDefinition {
    const { path, sha256 } = manifest.case_file;
    if (cases.size >= CACHED_CASES) cases.clear();
    const parsed = cases.get(sha256) ?? parseCase(caseText, path);
    cases.set(sha256, parsed);
    const message =
      "problems" in parsed ? parsed.problems.map(describeProblem).join(" ") : mismatchOf(manifest, parsed.definition);
    if (message === undefined && "definition" in parsed) return parsed.definition;
    throw Object.assign(new ManifestRefusal({ file, message: String(message) }), { caseId: manifest.case_id });
  }

  async function gradeOf({ manifest: { attempt }, evidence, record }: OpenedManifest, definition: CaseDefinition) {
    if (attempt?.fault) return errorGrade(definition.id, attempt.fault.kind, attempt.fault.message);
    // What one of our runs did not record, it refused, and a regrade must not get round that.
    const mayRun = shell !== undefined && (attempt === undefined || attempt.role === "external");
    const services = { signal: host.signal, earlier: record, review: record?.review, fixProposals };
    const unsafe = mayRun && { shell, allowUnsafeShell: true };
    const { grade } = await gradeAttempt(definition, evidence, { ...services, ...unsafe });
    return redactor?.json(grade) ?? grade;
  }

  return async (file) => {
    try {
      const opened = openManifest(file);
      const definition = definitionOf(opened, file);
      const { manifest, sha256, caseFile, usage, durationMs, environmentText } = opened;
      const environment = environmentText === undefined ? {} : environmentOf(environmentText);
      const grade = await gradeOf(opened, definition);
      return { file, manifest, sha256, caseFile, usage, durationMs, definition, environment, grade };
    } catch (error) {
      if (error instanceof ManifestRefusal) return { file, refusal: error };
      throw error;
    }
  };
}

function mismatchOf(manifest: GradingManifest, definition: CaseDefinition): string | undefined {
  const [claimed, mode] = [manifest.mode ?? "deterministic", modeOf(definition.document)];
  if (manifest.case_id !== definition.id) {
    return `The manifest is for the case "${manifest.case_id}", but its case file has the id "${definition.id}".`;
  }
  if (claimed !== mode) return `The manifest's mode is "${claimed}", but its case file's is "${mode}".`;
  const isRepeated = definition.sampling.mode === "stochastic" || definition.sampling.mode === "adaptive";
  if (isRepeated && !manifest.attempt?.policy) {
    return `One attempt cannot decide a ${mode} case. Seal each attempt with \`eval-harness seal --sample=N\`.`;
  }
  return undefined;
}

/** It is bound by its digest whatever it holds, so one that we cannot read only goes unshown. */
function environmentOf(text: string): EnvironmentManifest {
  return EnvironmentManifest.safeParse(tryParseJson(text)).data ?? {};
}
