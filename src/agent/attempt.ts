import { finalMessage, outlineTranscript } from "../evidence/transcript/outline.ts";
import type { AgentRequest, Attempt, TurnOutcome } from "../model/agent.ts";
import type { Evidence, Observation, UserTurn } from "../model/evidence.ts";
import { NO_USAGE, sumUsage } from "../model/usage.ts";
import { unlessAborted } from "../system/process/timing.ts";
import { removeFolder } from "../system/remove-folder.ts";
import { runInWorker } from "../system/workers/pool.ts";
import { faultOf } from "./fault.ts";
import { shellHostOf } from "./isolation.ts";
import { judgeService } from "./judge-service.ts";
import type { Conversation } from "./runner.ts";
import { runnerOf } from "./runners.ts";
import type { Runtime } from "./runtime.ts";
import { judgeOf } from "./setup.ts";
import { createTurn, type TurnOptions } from "./turn.ts";
import { createUser } from "./user.ts";
import { checkFilesTask, runSetupCommands } from "./workspace/case-setup.ts";
import { checkWorkdir, openTranscript, watchWorkspace } from "./workspace/limits.ts";
import { watchOpenedFiles } from "./workspace/opened-files.ts";
import { openSandbox, type Sandbox } from "./workspace/sandbox.ts";
import { fillTask, layOutWorkspace, type Workspace } from "./workspace/workspace.ts";

type NextTurn = () => Promise<string | undefined>;
type Spent = Pick<Attempt, "usage" | "durationMs">;

/** Of each of the agent's messages, the played user is shown this many characters. */
const SHOWN_TO_USER = 50_000;

export async function makeAttempt(request: AgentRequest, runtime: Runtime, signal: AbortSignal): Promise<Attempt> {
  let dir: string | undefined;
  const spent: Spent = { usage: NO_USAGE, durationMs: 0 };
  const release = async () => {
    // What cannot be deleted now is tried again, and reported, when the agent is closed.
    if (dir) await runtime.kept(removeFolder(dir, runInWorker)).catch(() => {});
  };
  try {
    signal.throwIfAborted();
    const prepared = runnerOf(request.runner).prepare?.(request, runtime);
    if (prepared) runtime.kept(prepared).catch(() => {});
    dir = runtime.scratch().folder("attempt");
    const workspace = layOutWorkspace(dir);
    const staged = await runInWorker(fillTask, { workspace, request: { ...request, pacing: undefined } });
    signal.throwIfAborted();
    const { outcome, setUp, turns, listOpened } = await converse(request, workspace, runtime, spent, signal);
    const seen = {
      opened: await listOpened(),
      ...(turns.length > 0 && { turns }),
      ...(setUp && setUp.failures.length > 0 && { setup_failures: setUp.failures }),
    };
    await checkWorkdir(workspace.work);
    const { checkFiles } = request;
    const placed = checkFiles && (await runInWorker(checkFilesTask, { work: workspace.work, checkFiles }));
    const initial_files = { ...(setUp?.files ?? staged), ...placed };

    const evidenceOf = (ending: Observation["ending"]): Evidence => ({
      workdir: workspace.work,
      transcript: { status: "available", path: workspace.transcript },
      observation: { runner: request.runner.name, ending, initial_files, ...seen },
    });
    if ("ending" in outcome) return { status: "finished", evidence: evidenceOf(outcome.ending), ...spent, release };
    return { status: "broken", ...outcome, evidence: evidenceOf("cut"), ...spent, release };
  } catch (error) {
    return { status: "broken", fault: faultOf(error, signal), ...spent, release };
  }
}

/** No process of the agent's is left when this ends. It fills in `spent` even if it then throws. */
async function converse(
  request: AgentRequest,
  workspace: Workspace,
  runtime: Runtime,
  spent: Spent,
  signal: AbortSignal,
) {
  const variables = { ...judgeService.setupOf(runtime).variables, ...request.env };
  const runner = runnerOf(request.runner);
  const [shell, program] = await unlessAborted(Promise.all([shellHostOf(runtime), runner.install?.(runtime)]), signal);
  const host = program ? { ...shell, view: [...shell.view, { path: program.shared, access: "read" as const }] } : shell;
  const sandboxOf = (place: Workspace) => openSandbox(host, place, variables, request.network);
  const { beginLoading, list: listOpened } = await watchOpenedFiles(workspace, request);
  const transcript = openTranscript(workspace.transcript);
  const done = new AbortController();
  const stop = AbortSignal.any([signal, watchWorkspace(workspace, done.signal)]);
  const { answer, ...user } = createUser(request, judgeOf(runtime));
  const turns: UserTurn[] = [];
  async function nextTurn() {
    const text = await user.nextTurn(finalMessage(outlineTranscript(workspace.transcript, turns), SHOWN_TO_USER), stop);
    if (text !== undefined) turns.push({ line: transcript.startLine(), text });
    return text;
  }
  let sandbox: Sandbox | undefined;
  let conversation: Conversation | undefined;
  try {
    sandbox = await sandboxOf(workspace);
    const attempt = { request, workspace, sandbox, record: transcript.write, answer, beginLoading, runtime };
    conversation = await runner.open(attempt, stop);
    const setUp = request.scripts?.commands && (await runSetupCommands(request, workspace, sandboxOf, stop));
    await conversation.start?.(stop);
    const { outcome, durationMs } = await takeTurns(conversation, request, nextTurn, stop);
    spent.durationMs = Math.round(durationMs);
    return { outcome, setUp, turns, listOpened };
  } finally {
    try {
      await sandbox?.close().finally(async () => {
        if (conversation) spent.usage = sumUsage([await conversation.close(), ...user.spent]);
      });
    } finally {
      done.abort();
      transcript.close();
    }
  }
}

async function takeTurns(conversation: Conversation, request: AgentRequest, nextTurn: NextTurn, signal: AbortSignal) {
  const { pacing, timeoutMs } = request;
  let spentMs = 0;
  let outcome: TurnOutcome;
  let text: string | undefined = request.prompt;
  do {
    const started = performance.now();
    outcome = await sendInTime(conversation, text, { pacing, timeoutMs, earlier: { spentMs }, signal });
    spentMs += performance.now() - started;
    if (!request.user || "fault" in outcome || outcome.ending === "stopped") break;
    try {
      text = await nextTurn();
    } catch (error) {
      [outcome, text] = [{ fault: faultOf(error) }, undefined];
    }
  } while (text !== undefined);
  const durationMs = spentMs - (conversation.waitedMs?.() ?? 0);
  // What load added past the limit is left out, or the evidence would read as too late to be reused.
  return { outcome, durationMs: pacing?.lostMs() ? Math.min(durationMs, timeoutMs) : durationMs };
}

async function sendInTime(conversation: Conversation, text: string, limits: TurnOptions & { signal: AbortSignal }) {
  const send = (signal: AbortSignal) => conversation.send(text, signal).catch((error) => ({ fault: faultOf(error) }));
  if (conversation.waitedMs) return send(limits.signal);
  const turn = createTurn(limits, () => "none");
  // A program that we end may exit with any code, but the first outcome stands.
  turn.end(await send(turn.ended));
  return turn.outcome;
}
