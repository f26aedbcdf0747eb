import { bringsServerCode, readLayers } from "../../agent/runners.ts";
import { caseServerDigest, setupFiles } from "../../agent/server-code.ts";
import type { GateCase, GateCheck, GateRecord, GateSetting } from "../../compare/gate-changes.ts";
import { canonicalDigest, fileDigest } from "../../evidence/digest.ts";
import { createInputReader, ownInputsOf } from "../../evidence/inputs/inputs.ts";
import { digestsByPath } from "../../evidence/inputs/program-files.ts";
import { shellCommandOf } from "../../grading/checks.ts";
import { type Case, type Check, caseName, isMalformed, loadNameOf, type SuiteEntry } from "../../model/case.ts";
import { mapValues } from "../../model/collections.ts";
import type { Environment } from "../../model/host.ts";
import { opensMore } from "../../model/network.ts";
import type { Settings } from "../../model/settings.ts";
import { baselinePath, findBaseline } from "../../store/baselines.ts";
import { reviewPath } from "../../store/reviews.ts";
import { withoutRemarks } from "../../suite/change/affected.ts";
import { CONFIG_PATH } from "../../suite/settings/config-file.ts";
import type { LoadedSuite } from "../../suite/suite.ts";
import { displayPath, isWithin, statOf } from "../../system/files.ts";
import { memoize } from "../../system/memo.ts";

// Reads from one side of a change all that its gate rests on, in a form that two sides can be compared in.

// These come from the workflow, or cannot move a verdict.
type PathSetting = "root" | "configRoot" | "configFile" | "stateDir" | "toolCacheDir" | "consentFile";
type RunOption = "given" | "mode" | "runner" | "samplingIsChosen" | "concurrency" | "reuse" | "skipAuthCheck";
type LocalPolicy = "strict" | "maxRegressions" | "promotion" | "prePush" | "keepRuns";
type Reporting = "reports" | "warnings" | "fixProposals" | "stabilitySamples" | "wilsonZ" | "slowMs";
/** The model is under test, like a skill. Each case that `skip` takes out is a gate change of its own. */
type Ungated = "models" | "skip" | PathSetting | RunOption | LocalPolicy | Reporting;

/** Every other setting must be here, so that a new one cannot be left out of the gate by oversight. */
const GATE_KEYS: Record<Exclude<keyof Settings, Ungated>, string> = {
  skillRoots: "skills_root",
  evalFiles: "eval_files",
  outsideFolders: "outside_folders",
  judge: "llm_judge",
  defaultRunner: "runner",
  runnerVersions: "runner_versions",
  opencode: "opencode",
  env: "env",
  network: "network",
  isolation: "isolation",
  allowUnsafeShell: "allow_unsafe_shell",
  sampling: "sampling",
  adaptive: "adaptive",
  maxSeconds: "max_seconds",
  budget: "budget_usd",
  prices: "prices",
};

/** `settings` have their paths in the working tree, whichever tree their config is from. */
export function gateSettingsOf(settings: Settings, env: Environment): Map<string, GateSetting> {
  const { root } = settings;
  const file = configFileOf(settings);
  const relative = (value: unknown): unknown =>
    JSON.parse(JSON.stringify(value ?? null, (_, part) => (typeof part === "string" ? displayPath(root, part) : part)));
  const configured = Object.entries(GATE_KEYS).map(
    ([field, key]) => [key, { file, value: relative(settings[field as keyof Settings]) }] as const,
  );
  return new Map([...configured, ...openCodeSettingsOf(settings, env), ...serverFilesOf(settings, env)]);
}

/** Whatever an attempt takes from the repository's OpenCode files, but the model. */
function openCodeSettingsOf(settings: Settings, env: Environment): Map<string, GateSetting> {
  const found = new Map<string, { file: string; value: unknown[] }>();
  for (const { file, config } of readLayers(settings, env)) {
    if (file === undefined || !isWithin(settings.configRoot, file)) continue;
    const path = displayPath(settings.configRoot, file);
    for (const [key, value] of Object.entries(config).filter(([key]) => key !== "model")) {
      found.set(key, { file: path, value: [...(found.get(key)?.value ?? []), value] });
    }
  }
  return new Map(
    [...found].map(([key, { file, value }]) => [key, { file, value: value.length > 1 ? value : value[0] }]),
  );
}

function serverFilesOf(settings: Settings, env: Environment): [string, GateSetting][] {
  const reason = "OpenCode runs or reads it outside the sandbox";
  const digests = digestsByPath(setupFiles(settings, env).files, settings.configRoot);
  return [...digests].map(([file, digest]) => [`./${file}`, { file, value: { digest }, reason }]);
}

export function configFileOf({ configRoot, configFile }: Settings): string {
  return configFile ? displayPath(configRoot, configFile) : CONFIG_PATH;
}

/** The two sides share the parsed text of each case that is unchanged. */
const digestOf = memoize(canonicalDigest);

/** `workingTree` is where an absolute path in a case leads. On the base's side, it stands for the base's copy. */
export function gateCasesOf(
  { suite: { entries }, settings }: LoadedSuite,
  env: Environment,
  workingTree = settings.root,
  read = createInputReader(),
): Map<string, GateCase> {
  const { root } = settings;
  const source = { ...settings, root: workingTree, configRoot: root };
  const recordAt = (path: string): GateRecord | undefined =>
    statOf(path)?.isFile() ? { file: displayPath(root, path), digest: fileDigest(path) } : undefined;

  const definitionOf = (testCase: Case) => {
    // `setup` and `check_files` say where files are kept. What they hold is compared instead.
    const { checks, setup: _, check_files: __, ...document } = withoutRemarks(testCase);
    const fields = mapValues(document, digestOf);
    for (const input of ownInputsOf(testCase)) {
      if (input.name !== "fixtures" || testCase.fixtures.length > 0) fields[input.name] = read(input).digest;
    }
    const code = caseServerDigest(testCase, source, env);
    if (code) fields["server code"] = code;
    // A trigger case's rivals are whichever skills there are.
    const loaded = testCase.trigger ? [] : testCase.skillsLoaded;
    return {
      fields,
      skillPaths: new Map([
        ...loaded
          .filter(({ dir }) => dir !== testCase.skill.dir)
          .map((skill) => [loadNameOf(skill), displayPath(root, skill.dir)] as const),
        ["", displayPath(root, testCase.skill.dir)],
      ]),
      checks: gateChecksOf(testCase.checks, Array.isArray(checks) ? checks : [], settings),
      opensNetwork: opensMore(testCase.network ?? settings.network, settings.network),
      extendsOpenCode: code !== undefined || bringsServerCode(testCase, source),
    };
  };

  return new Map(
    entries.map((entry) => {
      const baseline = recordAt(baselinePath(entry.skill, entry.id));
      const gateCase: GateCase = {
        file: entry.source.file,
        tags: entry.tags,
        ...(isMalformed(entry) ? { fields: undefined, checks: [], extendsOpenCode: false } : definitionOf(entry)),
        baseline: baseline && { ...baseline, isLenient: () => isLenient(entry) },
        review: recordAt(reviewPath(entry.skill, entry.id)),
      };
      return [caseName(entry), gateCase];
    }),
  );
}

function gateChecksOf(checks: readonly Check[], written: unknown[], { allowUnsafeShell }: Settings): GateCheck[] {
  let commands: string | undefined;
  return checks.map((check, index) => {
    const gateCheck = { label: check.label, digest: digestOf(written[index]), commands };
    const command = shellCommandOf(check, allowUnsafeShell);
    if (command !== undefined) commands = canonicalDigest([commands ?? null, command]);
    return gateCheck;
  });
}

/** A ratchet's baseline says which statements are required, so even a passing one can ask too little. */
function isLenient(entry: SuiteEntry): boolean {
  const lookup = findBaseline(entry.skill, entry.id);
  return isMalformed(entry) || entry.ratchet || lookup.status !== "found" || !lookup.baseline.passed;
}
