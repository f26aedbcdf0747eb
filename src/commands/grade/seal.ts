import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { secretsOf } from "../../agent/setup.ts";
import { fileDigest, treeDigestOf } from "../../evidence/digest.ts";
import { formatManifest, modeOf, SEALED } from "../../evidence/manifest/format.ts";
import { digestWorkdir } from "../../evidence/manifest/open.ts";
import { type Sealing, sealAttempt } from "../../evidence/manifest/seal.ts";
import { createRedactor } from "../../evidence/secrets/redaction.ts";
import { gradeAttempt } from "../../grading/grader.ts";
import type { CaseDefinition } from "../../model/case.ts";
import { EnvironmentManifest } from "../../model/environment.ts";
import type { Evidence } from "../../model/evidence.ts";
import type { Host } from "../../model/host.ts";
import { describeProblem, Refusal, usageRefusal } from "../../model/problem.ts";
import type { SamplingPolicy } from "../../model/sampling.ts";
import { parseCase } from "../../suite/cases/parse.ts";
import { DEFAULTS } from "../../suite/settings/settings.ts";
import { displayPath, isWithin, readText, realPath, statOf, writeAtomically } from "../../system/files.ts";
import { parseShape, parseStoredJson } from "../../system/stored-json.ts";
import { explainWrite } from "../../system/write-errors.ts";

export interface SealOptions {
  case: string;
  workdir: string;
  transcript?: string;
  environment?: string;
  /** Left out, it is the folder that holds the workdir. */
  out?: string;
  runId?: string;
  skill?: string;
  sample?: number;
  /** JSON text. */
  provenance?: string;
}

/** Absolute, with links resolved. */
type SealInputs = Pick<SealOptions, "case" | "workdir" | "transcript" | "environment">;
type Facts = Pick<Sealing, "dir" | "runId" | "skill" | "sample" | "role" | "policy" | "definition" | "provenance">;

const NOT_GIVEN = { status: "unavailable", reason: "none was given to `seal`" } as const;

/** Writes a manifest for another producer's evidence. */
export async function sealEvidence(options: SealOptions, host: Host) {
  function find(path: string, what: string, kind = "file"): string {
    const real = realPath(resolve(host.cwd, path));
    if (real && (kind === "file" ? statOf(real)?.isFile() : statOf(real)?.isDirectory())) return real;
    throw new Refusal({ file: path, message: `The ${what} is missing, or is not a ${kind}.` });
  }
  const inputs: SealInputs = {
    case: find(options.case, "case"),
    workdir: find(options.workdir, "workdir", "folder"),
    transcript: options.transcript === undefined ? undefined : find(options.transcript, "transcript"),
    environment: options.environment === undefined ? undefined : find(options.environment, "environment manifest"),
  };
  const out = options.out === undefined ? dirname(inputs.workdir) : resolve(host.cwd, options.out);
  const dir = realPath(out) ?? out;
  if (isWithin(inputs.workdir, dir))
    throw usageRefusal("The manifest cannot lie inside its own workdir.", "Change --out.");

  const parsed = parseCase(readText(inputs.case), options.case);
  if ("problems" in parsed) throw new Refusal({ message: parsed.problems.map(describeProblem).join("\n") });
  const { definition } = parsed;
  const facts: Facts = {
    dir,
    definition,
    runId: options.runId ?? "external",
    skill: options.skill,
    sample: options.sample ?? 1,
    role: "external",
    policy: policyOf(definition, options),
    provenance: parseStoredJson(options.provenance ?? "{}", "value of --provenance", {
      fix: `Write it as '{"by": "ci"}'.`,
    }),
  };
  const apart = "The case, workdir and transcript do not share a folder.";
  if (Object.values(inputs).every((path) => path === undefined || isWithin(dir, path))) sealInPlace(inputs, facts);
  else if (options.out !== undefined) await sealCopy(inputs, facts, host);
  else throw usageRefusal(apart, "Name a new one for copies with --out.");
  const path = join(dir, SEALED.manifest);
  return { path, sha256: fileDigest(path), case_id: definition.id, run_id: facts.runId };
}

function policyOf({ sampling }: CaseDefinition, { sample }: SealOptions): SamplingPolicy | undefined {
  if (sampling.mode === "adaptive") {
    throw usageRefusal("Only `run` can sample an adaptive case.", "Use `mode: stochastic` with a number of `samples`.");
  }
  if (sampling.mode !== "stochastic") {
    if (sample === undefined) return undefined;
    throw usageRefusal("This case has one attempt.", "Leave out --sample, or give the case `mode: stochastic`.");
  }
  if (sample !== undefined && sample <= sampling.samples) return { mode: "stochastic", z: DEFAULTS.wilsonZ };
  throw usageRefusal(`This case has ${sampling.samples} samples.`, `Seal each with --sample=1 to ${sampling.samples}.`);
}

/** The producer's files are neither moved nor redacted. */
function sealInPlace(inputs: SealInputs, { dir, runId, definition, provenance, ...attempt }: Facts): void {
  const bound = (file: string) => ({ path: displayPath(dir, file), sha256: fileDigest(file) });
  const optional = (file: string | undefined) =>
    file === undefined ? NOT_GIVEN : { status: "available" as const, ...bound(file) };
  const tree = treeDigestOf(digestWorkdir(inputs.workdir));
  const manifest = formatManifest({
    schema_version: 1,
    run_id: runId,
    case_id: definition.id,
    mode: modeOf(definition.document),
    eval_type: definition.evalType,
    case_file: bound(inputs.case),
    evidence: {
      workdir: { path: displayPath(dir, inputs.workdir), status: "available", sha256: tree },
      transcript: optional(inputs.transcript),
      environment_manifest: optional(inputs.environment),
    },
    provenance,
    attempt,
  });
  writeAtomically(join(dir, SEALED.manifest), manifest);
}

async function sealCopy(inputs: SealInputs, facts: Facts, host: Host): Promise<void> {
  const { dir, definition } = facts;
  if (existsSync(dir) && explainWrite(dir, () => readdirSync(dir)).length > 0) {
    const fix = "Name a new folder with --out, or put the case, workdir and transcript all in this one.";
    throw new Refusal({ file: dir, message: "This folder is not empty.", fix });
  }
  const context = { file: inputs.environment };
  const json = inputs.environment && parseStoredJson(readText(inputs.environment), "environment manifest", context);
  const environment = json ? parseShape(EnvironmentManifest, json, "environment manifest", context) : undefined;
  const evidence: Evidence = {
    workdir: inputs.workdir,
    transcript: inputs.transcript ? { status: "available", path: inputs.transcript } : NOT_GIVEN,
  };
  // What the checks find now tells a later grade which of its results redaction has changed.
  const { record } = await gradeAttempt(definition, evidence, { signal: host.signal });
  explainWrite(dir, () => mkdirSync(dir, { recursive: true }));
  const redactor = createRedactor(secretsOf(undefined, host.env));
  try {
    await sealAttempt({ ...facts, evidence, record, environment, redactor });
  } catch (error) {
    rmSync(dir, { recursive: true, force: true });
    throw error;
  }
}
