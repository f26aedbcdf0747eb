import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import * as z from "zod";
import { DECODERS } from "../../evidence/transcript/read.ts";
import type { TurnOutcome } from "../../model/agent.ts";
import { loadNameOf, type Skill } from "../../model/case.ts";
import { LIMITS } from "../../model/limits.ts";
import { isWithin } from "../../system/files.ts";
import { isJsonObject, objectOf, tryParseJson } from "../../system/json-values.ts";
import { endsWithin, unlessAborted } from "../../system/process/timing.ts";
import { CANCELLED, describeExit, FaultError, failure, faultOf, faultOfAbort, lastWords } from "../fault.ts";
import { createGateway, upstreamOf } from "../gateway/gateway.ts";
import { judgeService } from "../judge-service.ts";
import type { Conversation, OpenAttempt, Runner } from "../runner.ts";
import { type AgentTurn, createTurn } from "../turn.ts";
import { stagedFolderOf, type Workspace } from "../workspace/workspace.ts";
import { installationOf } from "./install.ts";
import type { AgentProgram } from "./program.ts";

const START_LIMIT_MS = 120_000;
const UNASKED = "The agent took the prompt for a command of its own, and called no model. Reword its start.";

export function programRunner(program: AgentProgram): Runner {
  const { title, api, sight } = program;
  const installed = installationOf(program);
  return {
    config: z.object({}),
    callsModel: true,
    sight,
    version: async (runtime) => (await installed(runtime).choice()).version,
    async install(runtime) {
      const file = await installed(runtime).file();
      return { title, file, shared: program.installationOf(file) };
    },
    async preflight(model, runtime) {
      upstreamOf(title, api, model, runtime);
      await Promise.all([installed(runtime).file(), judgeService.lookUpPrice(model, runtime)]);
    },
    open: async (attempt, signal) => open(program, await installed(attempt.runtime).file(), attempt, signal),
  };
}

async function open(program: AgentProgram, file: string, attempt: OpenAttempt, signal: AbortSignal) {
  const { request, workspace, sandbox, record, answer, beginLoading, runtime } = attempt;
  const { model, pacing, timeoutMs, stopOnSkill } = request;
  const { HOME, no_proxy, NO_PROXY } = sandbox.variables;
  const lacked = request.temperature !== undefined ? "temperature" : Object.keys(request.opencode).length && "opencode";
  if (lacked || HOME !== workspace.home) {
    const problem = lacked ? `has no \`${lacked}\` setting` : "finds its skills in `HOME`, which `env` sets";
    const fix = "Remove it from the case, or give the case `runner: opencode`.";
    throw new FaultError("configuration", `${program.title} ${problem}. ${fix}`);
  }
  // No proxy can reach the gateway.
  const direct = [...new Set([no_proxy, NO_PROXY, "127.0.0.1"].flatMap((list) => list?.split(",") ?? []))].join();
  // curl and Python heed a `*` only alone. Codex, which reads the other name, heeds none for an address.
  const unproxied = { no_proxy: (no_proxy ?? NO_PROXY) === "*" ? "*" : direct, NO_PROXY: direct };
  const upstream = upstreamOf(program.title, program.api, model, runtime);
  const price = await unlessAborted(judgeService.lookUpPrice(model, runtime), signal);
  const gateway = createGateway(upstream, request, price);
  linkSkills(request.skills, join(workspace.home, program.skillsFolder), workspace);

  const input = new PassThrough();
  const broken = new AbortController();
  const decode = stopOnSkill === undefined ? undefined : DECODERS[program.name]?.start();
  const uninjected = new Set(request.skills.map(loadNameOf));
  const starting = new AbortController();
  const ready = once(starting.signal, "abort");
  let turn: AgentTurn | undefined;
  /** Set once no further turn can be taken. */
  let last: TurnOutcome | undefined;
  let running: Promise<unknown> | undefined;
  let [spentMs, waitedMs] = [0, 0];

  function finish(outcome: TurnOutcome): void {
    last ??= outcome;
    starting.abort();
    turn?.end(outcome);
  }
  const finishOn = (error: unknown) => finish({ fault: faultOf(error) });

  function keep(line: object): void {
    if (last) return;
    record(`${JSON.stringify(line)}\n`);
    const hasLoaded = decode?.(objectOf(line)).some(
      (event) =>
        event.type === "tool_result" &&
        event.call.role === "skill" &&
        !event.failed &&
        event.call.subject === stopOnSkill,
    );
    if (hasLoaded) finish({ ending: "stopped" });
  }

  function noteInjections(body: string): void {
    for (const skill of uninjected) {
      if (!body.includes(JSON.stringify(program.injectionOf(skill)).slice(1, -1))) continue;
      uninjected.delete(skill);
      keep({ type: `${program.name}.skill_injected`, skill });
    }
  }

  const driver = program.drive({
    request,
    workspace,
    sandbox,
    modelID: upstream.modelID,
    gateway: { url: await sandbox.serve(gateway.handle), token: gateway.token },
    write: (line) => input.write(`${JSON.stringify(line)}\n`),
    keep,
    ask: async (question) => (turn ? turn.awaitUser(answer(question, turn.ended)) : ""),
    ready: () => starting.abort(),
    done(error) {
      if (error === undefined && !gateway.wasCalled()) return finish(failure("configuration", UNASKED));
      if (error === undefined) return turn?.end(gateway.rejection() ?? { ending: "complete" });
      (turn?.end ?? finish)(gateway.lastTrouble() ?? failure("crash", `${program.title} gave up${lastWords(error)}`));
    },
    fail: finishOn,
  });

  function run(): Promise<unknown> {
    const onStdout = eachLine((line) => {
      const value = tryParseJson(line);
      if (isJsonObject(value)) driver.hear(value)?.catch(finishOn);
    });
    const variables = { ...driver.variables, ...unproxied };
    return sandbox.run([file, ...driver.args], { variables, input, onStdout, signal }).then(({ exitCode, stderr }) => {
      const crash = failure("crash", `${program.title} ${describeExit(exitCode)}${lastWords(stderr)}`);
      finish(signal.aborted ? { fault: faultOfAbort(signal) } : crash);
    }, finishOn);
  }

  async function send(text: string, stop: AbortSignal): Promise<TurnOutcome> {
    if (last) return last;
    turn = createTurn({ pacing, timeoutMs, earlier: { spentMs }, signal: stop }, () => model);
    gateway.begin(turn, noteInjections);
    driver.say(text);
    const outcome = await turn.outcome;
    waitedMs += turn.waitedMs();
    spentMs = turn.spentMs();
    if ("fault" in outcome) broken.abort();
    if ("fault" in outcome || outcome.ending === "stopped") last = outcome;
    return outcome;
  }

  return {
    async start() {
      const endLoading = beginLoading();
      running = run();
      if (await endsWithin(ready, START_LIMIT_MS)) return endLoading();
      finish(failure("infrastructure", `${program.title} did not start in ${START_LIMIT_MS / 1000} s.`));
    },
    send,
    waitedMs: () => waitedMs,
    async close() {
      last ??= { fault: CANCELLED };
      await running;
      return gateway.close(AbortSignal.any([signal, broken.signal]));
    },
  } satisfies Conversation;
}

/** An agent may follow a skill's relative links from the link to the skill, and not from where that leads. */
function linkSkills(skills: Skill[], folder: string, workspace: Workspace): void {
  function link(skill: Skill, way: string): void {
    const [path, target] = [join(folder, loadNameOf(skill), way), join(stagedFolderOf(skill, workspace), way)];
    // A sibling that the case does not load must not be put on offer.
    const wouldOffer = way && isWithin(folder, path) && (way.endsWith("SKILL.md") || existsSync(`${target}/SKILL.md`));
    if (wouldOffer || !isWithin(workspace.home, path) || existsSync(path)) return;
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(target, path);
  }
  for (const skill of skills) link(skill, "");
  for (const skill of skills) for (const { to } of skill.linked ?? []) link(skill, to);
}

function eachLine(hear: (line: string) => void): (chunk: Buffer) => void {
  const decoder = new StringDecoder();
  let begun = "";
  return (chunk) => {
    const lines = decoder.write(chunk).split("\n");
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? "";
    if (begun.length > LIMITS.transcriptBytes) throw new FaultError("limit", "A line of the transcript has no end.");
    lines.forEach(hear);
  };
}
