import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readSync, truncateSync } from "node:fs";
import { join } from "node:path";
import type { Part } from "@opencode-ai/sdk/v2/client";
import * as z from "zod";
import { fileDigest } from "../../evidence/digest.ts";
import type { AgentRequest } from "../../model/agent.ts";
import { loadNameOf } from "../../model/case.ts";
import { LIMITS } from "../../model/limits.ts";
import { messageOf } from "../../model/problem.ts";
import { countedUsd } from "../../model/usage.ts";
import { isWithin, statOf } from "../../system/files.ts";
import { textsUnder } from "../../system/json-values.ts";
import { endsWithin, unlessAborted } from "../../system/process/timing.ts";
import { removeFolder } from "../../system/remove-folder.ts";
import { FaultError, mcpError } from "../fault.ts";
import { splitModel } from "../provider.ts";
import type { Conversation, OpenAttempt, Runner } from "../runner.ts";
import type { Runtime } from "../runtime.ts";
import { type ModelCall, usageOfCalls, usageOfStep } from "../usage.ts";
import { stagedFolderOf, type Workspace } from "../workspace/workspace.ts";
import { configureAttempt, mayNeedOwnServer, privateSetupOf } from "./case-config.ts";
import { type ConfigObject, mergeConfigs, objectAt } from "./config-object.ts";
import { RACED } from "./plugin/harness-line.ts";
import { savedOutputOf } from "./server/data-folder.ts";
import type { Server } from "./server/server.ts";
import { checkSetUpWorkdir } from "./server-inputs.ts";
import { openCodeOf } from "./service.ts";
import { faultOfCall } from "./session/faults.ts";
import { runSession } from "./session/session.ts";
import type { EarlierTurns } from "./session/watch.ts";

const LISTING_LIMIT_MS = 120_000;
const TOO_MUCH_OUTPUT = `A command's output is over the limit of ${LIMITS.transcriptBytes / 2 ** 20} MB.`;
/** A saved output is a command's own if its start holds this much of what the command printed early on. */
const MATCHED = { characters: 10_000, withinBytes: 4 * 2 ** 20 };

/** The server is shared and runs outside the sandbox. Only the agent's commands run inside. */
export const opencode: Runner = {
  config: z.object({}),
  callsModel: true,
  sight: { picksBy: ["name", "description"], hidesFrontMatter: true },
  version: async (runtime) => (await openCodeOf(runtime).choice()).version,
  preflight: (model, runtime) => openCodeOf(runtime).access(model),
  async prepare(request, runtime) {
    if (!mayNeedOwnServer(request)) await openCodeOf(runtime).startAhead(modelsOf(request, runtime));
  },
  open,
};

function modelsOf({ model, opencode }: AgentRequest, runtime: Runtime): string[] {
  return [model, ...textsUnder([openCodeOf(runtime).setup().config.agent, opencode.agent], /^model$/)];
}

async function open(attempt: OpenAttempt, signal: AbortSignal): Promise<Conversation> {
  const { request, workspace, sandbox, record, answer, runtime } = attempt;
  const service = openCodeOf(runtime);
  const setup = service.setup();
  const own = privateSetupOf(request, workspace);
  const access = await unlessAborted(service.access(request.model), signal);
  if (request.temperature !== undefined && !access.takesTemperature) {
    const fix = "Remove `temperature` from the case.";
    throw new FaultError("configuration", `${request.model} takes no temperature. ${fix}`);
  }

  const lease = await service.lease(modelsOf(request, runtime), own);
  let server: Server;
  try {
    configureAttempt(attempt, setup.config);
    if (request.mcp) await sandbox.connect();
    server = await unlessAborted(lease.server, signal);
  } catch (error) {
    void runtime.kept(lease.release());
    throw error;
  }

  const broken = new AbortController();
  let wasRaced = false;
  const stopFollowing = server.follow({
    directory: workspace.work,
    async actOn(news) {
      if (news === "raced") {
        wasRaced = true;
        broken.abort(new FaultError("permission", RACED));
      } else await sandbox.connect().catch((error) => broken.abort(new FaultError("infrastructure", messageOf(error))));
    },
  });
  let earlier: EarlierTurns | undefined;
  const calls: ModelCall[] = [];
  let waitedMs = 0;
  let endLoading: (() => void) | undefined;
  return {
    // OpenCode looks at a directory once, so it must not before that is set up.
    async start(signal) {
      checkSetUpWorkdir(request, workspace.work);
      endLoading = attempt.beginLoading();
      const mayHaveMcp = own || setup.config.mcp || request.mcp;
      // A plugin or an MCP server may read a SKILL.md before the first request, which must not pass for OpenCode's reading.
      const mustReadNow = !request.sight?.picksBy && (mayHaveMcp || [setup.config.plugin ?? []].flat().length > 0);
      if (await checkSkillsOnce(server, attempt, Boolean(mustReadNow), signal)) endLoading();
      if (mayHaveMcp) await unlessAborted(checkMcpServers(server, workspace), signal);
    },
    async send(prompt, signal) {
      const session = await runSession(server, {
        ...sessionOf(request, setup.config),
        prompt,
        earlier,
        answer,
        onRequest: endLoading,
        directory: workspace.work,
        pacing: request.pacing,
        silenceMs: access.silenceMs,
        signal: AbortSignal.any([signal, broken.signal]),
        checkOutput: (excerpt) => checkSavedOutput(lease.home, excerpt),
        onPart(part, parent) {
          record(transcriptLine(part, parent));
          const saved = part.type === "tool" && part.tool === "bash" ? textsUnder(part.state, /^outputPath$/) : [];
          if (saved.some(isTooLarge)) throw new FaultError("limit", TOO_MUCH_OUTPUT);
          if (part.type !== "step-finish") return;
          request.pacing?.charge(countedUsd(usageOfStep(request.model, part, service.priceOf(request.model)).cost));
        },
      });
      earlier = session.soFar;
      calls.push(...session.calls);
      waitedMs += session.waitedMs;
      return broken.signal.aborted ? { fault: broken.signal.reason.fault } : session.outcome;
    },
    waitedMs: () => waitedMs,
    async close() {
      stopFollowing();
      // Asked to let go of a directory that it never opened, the server would open it, and find its config deleted.
      void runtime.kept(lease.release(earlier?.sessionID && workspace.work));
      if (wasRaced) await dropEvidence(workspace);
      return usageOfCalls(calls, service.priceOf);
    },
  };
}

/** What a file tool took from outside the sandbox could be in either. */
async function dropEvidence({ work, transcript }: Workspace): Promise<void> {
  truncateSync(transcript);
  await removeFolder(work);
  mkdirSync(work);
}

/** A line as `opencode run --format json` prints it. A subagent's line also names the session that started it. */
function transcriptLine(part: Part, parentSessionID: string | undefined): string {
  const type = part.type === "tool" ? "tool_use" : part.type.replace("-", "_");
  return `${JSON.stringify({ type, timestamp: Date.now(), sessionID: part.sessionID, parentSessionID, part })}\n`;
}

/** OpenCode saves all that a command prints, with no limit, in a folder of all attempts. Only its text tells whose a file is. */
function checkSavedOutput(serverHome: string, excerpt: string): void {
  const folder = savedOutputOf(serverHome);
  const files = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  const isOwn = (file: string) => readStart(file).includes(excerpt.slice(-MATCHED.characters));
  if (excerpt.length < MATCHED.characters) return;
  if (files.filter(isTooLarge).some(isOwn)) throw new FaultError("limit", TOO_MUCH_OUTPUT);
}

const isTooLarge = (file: string) => (statOf(file)?.size ?? 0) > LIMITS.transcriptBytes;

/** Empty if the file has been moved meanwhile. */
function readStart(file: string): string {
  const start = Buffer.alloc(MATCHED.withinBytes);
  try {
    const descriptor = openSync(file, "r");
    readSync(descriptor, start);
    closeSync(descriptor);
    return start.toString();
  } catch {
    return "";
  }
}

function sessionOf(request: AgentRequest, shared: ConfigObject) {
  const { model, skills, timeoutMs, stopOnSkill, stopAfterSteps, opencode } = request;
  // To OpenCode, `steps` is only a reason to warn the model.
  const { steps } = objectAt(mergeConfigs(shared, opencode), "agent", "build");
  const maxSteps = typeof steps === "number" ? steps : undefined;
  return { timeoutMs, stopOnSkill, stopAfterSteps, maxSteps, model: splitModel(model), skills: skills.map(loadNameOf) };
}

/** Resolves to whether OpenCode has read them. It need not, where other attempts have shown that all of them load. */
async function checkSkillsOnce(server: Server, attempt: OpenAttempt, mustRead: boolean, signal: AbortSignal) {
  const { loadableSkills } = openCodeOf(attempt.runtime);
  const known = attempt.request.skills.map((skill) => loadableSkills.get(skill));
  const maySkip = !mustRead && !known.includes(undefined);
  if (maySkip && (await unlessAborted(Promise.all(known), signal)).every(Boolean)) return false;
  const check = checkSkills(server, attempt).then(() => true);
  const loads = check.catch(() => false);
  for (const skill of attempt.request.skills) loadableSkills.set(skill, loads);
  return unlessAborted(check, signal);
}

/** OpenCode skips a skill that it cannot read, and says nothing. Listing them also makes it read them now. */
async function checkSkills(server: Server, { request, workspace }: OpenAttempt) {
  const { data = [] } = await listed("skills", server.client.app.skills({ directory: workspace.work }), server);
  for (const skill of request.skills) {
    const file = join(stagedFolderOf(skill, workspace), "SKILL.md");
    // Of a skill that also lies inside another one, OpenCode lists either copy.
    const isCopy = (other: string) => isWithin(workspace.skills, other) && fileDigest(other) === fileDigest(file);
    if (!data.some(({ name, location }) => location === file || (name === loadNameOf(skill) && isCopy(location)))) {
      const fix = "Its SKILL.md must start with front matter that gives a `description`, and a `name` of its own.";
      throw new FaultError("skill_load", `OpenCode does not load the skill "${skill.name}". ${fix}`);
    }
  }
}

/** OpenCode goes on without a server that it cannot use, and the skill would get the blame. */
async function checkMcpServers(server: Server, { work }: Workspace) {
  const { data = {} } = await listed("MCP servers", server.client.mcp.status({ directory: work }), server);
  for (const [name, state] of Object.entries(data)) {
    if (state.status === "connected" || state.status === "disabled") continue;
    throw mcpError(name, "error" in state ? state.error : "it needs a login");
  }
}

async function listed<T>(what: string, call: Promise<T>, server: Server): Promise<T> {
  const listing = unlessAborted(call, server.lost);
  if (!(await endsWithin(listing, LISTING_LIMIT_MS))) {
    throw new FaultError("infrastructure", `OpenCode did not list the ${what} in ${LISTING_LIMIT_MS / 1000} s.`);
  }
  return listing.catch((error) => {
    const { kind, message } = error instanceof FaultError ? error.fault : faultOfCall(error);
    throw new FaultError(kind, message);
  });
}
