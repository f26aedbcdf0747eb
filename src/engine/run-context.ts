import { runnerOf } from "../agent/runners.ts";
import { createEnvironmentReader } from "../evidence/inputs/environment.ts";
import { createInputWatch } from "../evidence/inputs/input-watch.ts";
import { createInputReader, createNoticeReader } from "../evidence/inputs/inputs.ts";
import { createRedactor } from "../evidence/secrets/redaction.ts";
import type { Fault, Isolation } from "../model/agent.ts";
import type { Case, RunnerChoice } from "../model/case.ts";
import type { EnvironmentManifest } from "../model/environment.ts";
import { collectNotices } from "../model/host.ts";
import { messageOf } from "../model/problem.ts";
import { RUN_STOPPED } from "../model/results/report.ts";
import { createScheduler } from "../schedule/scheduler.ts";
import type { Budget } from "../schedule/spending.ts";
import { openEvidenceIndex } from "../store/reusable-evidence.ts";
import { memoize, once } from "../system/memo.ts";
import { findJudgeObstacle, type JudgingContext } from "./judging.ts";
import { MODEL_MISSING, NO_MODEL } from "./model-choice.ts";

interface Supplies extends Omit<JudgingContext, "scheduler"> {
  run: { id: string; dir: string };
  /** What a missing key makes of a case. A fork's pull request cannot have one. */
  keyless: "error" | "indeterminate";
}

/** What all the attempts of one run share. */
export type RunContext = ReturnType<typeof openRunContext>;

const RESERVED_NAMES = ["results.json", "diff.md", "report.html", "reuse.ndjson", "explain"];

const RATE_LIMITED = "The provider limited our rate or was overloaded, so attempts paused and fewer ran at once.";
const PROVIDER_FAILED = "The provider failed or could not be reached for a time, so attempts paused.";

export function lacksKeyByDesign({ keyless }: Pick<Supplies, "keyless">, fault: Fault): boolean {
  return keyless === "indeterminate" && fault.kind === "authentication";
}

export function openRunContext(supplies: Supplies, budget: Budget) {
  const { settings, host, agent, run } = supplies;
  const read = createInputReader();
  const noticedSkills = createNoticeReader(read);
  const readEnvironment = createEnvironmentReader(settings, read, noticedSkills);
  const inputWatch = createInputWatch();
  const { note, notices } = collectNotices(host);
  const redactor = once(() => createRedactor(agent.secrets()));
  const takenFolders = new Set(RESERVED_NAMES);
  let isolation: Isolation | null = null;

  async function findObstacle({ runner, model }: { runner: RunnerChoice; model: string }): Promise<Fault | undefined> {
    try {
      const lacksModel = model === NO_MODEL && runnerOf(runner).callsModel;
      const fault = lacksModel ? MODEL_MISSING : await agent.preflight(runner, model);
      if (!fault) isolation = await agent.isolation();
      return fault;
    } catch (error) {
      return { kind: "configuration", message: messageOf(error) };
    }
  }
  const obstacleOf = memoize(findObstacle, ({ runner, model }) => `${runner.name} ${model}`);

  const scheduler = createScheduler({
    concurrency: settings.concurrency,
    budget,
    signal: host.signal,
    onPause: ({ kind }) => note("info", kind === "rate_limit" ? RATE_LIMITED : PROVIDER_FAILED),
    onStop(fault) {
      if (!lacksKeyByDesign(supplies, fault)) note("error", `${RUN_STOPPED} ${redactor().text(fault.message)}`);
    },
  });

  return {
    ...supplies,
    scheduler,
    evidenceIndex: openEvidenceIndex(run.dir),
    inputWatch,
    noticedSkills,
    redactor,
    /** A path inside the run's folder that nothing else has, and that an artifact can hold. */
    claimFolder(wanted: string): string {
      const plain = wanted.replace(/(?<=^|\/)\.|[\\"<>:|*?\p{Cc}]/gu, "_");
      let free = plain;
      for (let copy = 2; takenFolders.has(free.toLowerCase()); copy++) free = `${plain}~${copy}`;
      takenFolders.add(free.toLowerCase());
      return free;
    },
    /** Hashes a case's files ahead of `environmentOf`, which would else hold this thread while other attempts run. */
    readInputs(testCase: Case): void {
      try {
        inputWatch.begin(testCase);
        readEnvironment(testCase, { model: NO_MODEL });
      } catch {
        // `environmentOf` meets the same fault, and makes it that case's ERROR.
      }
    },
    async environmentOf(testCase: Case, model: string): Promise<EnvironmentManifest> {
      const version = await agent.version(testCase.runner);
      inputWatch.begin(testCase);
      return readEnvironment(testCase, { model, version });
    },
    /** Why no attempt can be made with this runner and model. It is found out once, before anything is spent. */
    obstacleTo: (runner: RunnerChoice, model: string) => obstacleOf({ runner, model }),
    obstacleToJudge: memoize((model: string) => findJudgeObstacle({ ...supplies, scheduler }, model)),
    /** Null until an agent has had to run. */
    isolation: () => isolation,
    note,
    notices,
    /** Says whether it worked. A failure makes the run ERROR, but does not keep its results from being shown. */
    async save(write: () => void | Promise<void>): Promise<boolean> {
      try {
        await write();
        return true;
      } catch (error) {
        note("error", messageOf(error));
        return false;
      }
    },
  };
}
