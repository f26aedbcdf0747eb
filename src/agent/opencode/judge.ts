import type { JudgeReply, JudgeRequest } from "../../model/agent.ts";
import type { Price } from "../../model/settings.ts";
import { unlessAborted } from "../../system/process/timing.ts";
import { splitModel } from "../provider.ts";
import { oncePerRun, type Runtime } from "../runtime.ts";
import { type ListedPrice, usageOfCalls } from "../usage.ts";
import { layOutWorkspace } from "../workspace/workspace.ts";
import { configureDirectory } from "./case-config.ts";
import { projectSettings } from "./config-files.ts";
import { type ConfigObject, objectAt } from "./config-object.ts";
import { provideOpenCode, provideRipgrep } from "./install.ts";
import { providerVariables } from "./providers/access.ts";
import { assumeModel } from "./providers/catalogue.ts";
import { readUserSetup } from "./providers/user-config.ts";
import type { Server } from "./server/server.ts";
import { openCodeOf } from "./service.ts";
import { runSession, type SessionRequest } from "./session/session.ts";

const AGENT = "eval-harness-judge";
/** A vote is one step, which starts again if its reply breaks off. */
const MAX_STEPS = 6;

/** All votes share one empty directory, which spares OpenCode setting one up for each. */
const directoryOf = oncePerRun(({ scratch }) => {
  const { work } = layOutWorkspace(scratch().folder("judge"));
  // An agent's own prompt takes the place of OpenCode's, which is about coding.
  const judge = { mode: "primary", prompt: "Follow these instructions with care.", permission: { "*": "deny" } };
  const config = { agent: { [AGENT]: judge }, compaction: { auto: false } };
  configureDirectory(work, { config, permission: {}, instructions: [] });
  return work;
});

export const openCodeJudge = {
  title: "OpenCode",
  ask,
  takesImages,
  lookUpPrice,
  variableNames,
  providerVariables,
  readSetup: readUserSetup,
  /** Throws why the model cannot be called at all. */
  access: (model: string, runtime: Runtime) => openCodeOf(runtime).access(model),
  /** Starts and installs nothing. */
  knownPrice: (model: string, runtime: Runtime) => openCodeOf(runtime).priceOf(model),
  /** Read once for the run. */
  setupOf: (runtime: Runtime) => openCodeOf(runtime).setup(),
  /** What the project's own files name, without the user's. */
  projectModel: (root: string) => projectSettings(root).model,
  choose: (runtime: Runtime) => openCodeOf(runtime).choice(),
  /** Its programs by name. Each finds or installs one, and says where it is. */
  tools: {
    async OpenCode(runtime: Runtime) {
      const { choice, toolOptions } = openCodeOf(runtime);
      const chosen = await choice();
      return `${chosen.version} at ${await provideOpenCode(chosen, toolOptions)}`;
    },
    rg: (runtime: Runtime) => provideRipgrep(openCodeOf(runtime).toolOptions),
  },
};

async function withServer<T>(
  model: string,
  runtime: Runtime,
  signal: AbortSignal,
  use: (server: Server) => Promise<T>,
) {
  const lease = await openCodeOf(runtime).lease([model]);
  return unlessAborted(lease.server, signal)
    .then(use)
    .finally(() => void runtime.kept(lease.release()));
}

/** OpenCode would put an error in the place of an image for a model that takes none. */
async function takesImages(model: string, runtime: Runtime, signal: AbortSignal): Promise<boolean> {
  const { providerID, modelID } = splitModel(model);
  const { data } = await withServer(model, runtime, signal, ({ client }) =>
    unlessAborted(client.config.providers({ directory: directoryOf(runtime) }), signal),
  );
  return data?.providers.find(({ id }) => id === providerID)?.models[modelID]?.capabilities.input.image ?? false;
}

async function ask(request: JudgeRequest, runtime: Runtime, signal: AbortSignal): Promise<JudgeReply> {
  const { model, images } = request;
  const { access, priceOf } = openCodeOf(runtime);
  signal.throwIfAborted();
  let text = "";
  const vote: SessionRequest = {
    ...request,
    signal,
    directory: directoryOf(runtime),
    agent: AGENT,
    images: images?.map(({ url }) => url),
    neverCompact: true,
    silenceMs: (await access(model)).silenceMs,
    model: splitModel(model),
    timeoutMs: runtime.settings.judge.timeoutSeconds * 1000,
    maxSteps: MAX_STEPS,
    onPart(part) {
      if (part.type === "step-start") text = "";
      if (part.type === "text") text += part.text;
    },
  };
  const { outcome, calls } = await withServer(model, runtime, signal, (server) => runSession(server, vote));
  const usage = usageOfCalls(calls, priceOf);
  if ("fault" in outcome) {
    // A vote's time may be shorter than the silence that makes a provider's fault.
    const isStall = outcome.fault.kind === "timeout" && calls.at(-1)?.state === "sent";
    return { status: "failed", fault: isStall ? { ...outcome.fault, kind: "provider" } : outcome.fault, usage };
  }
  if (outcome.ending === "cut") {
    return { status: "failed", fault: { kind: "limit", message: "The reply was cut at the token limit." }, usage };
  }
  return { status: "answered", text, usage };
}

/** The names of the variables that a provider needs in a workflow. */
async function variableNames(providerID: string, runtime: Runtime): Promise<string[]> {
  const declared = objectAt(projectSettings(runtime.settings.root), "provider", providerID);
  const referenced = [...JSON.stringify(declared).matchAll(/\{env:(\w+)\}/g)].map(([, name = ""]) => name);
  const own = [...referenced, ...(Array.isArray(declared.env) ? declared.env.map(String) : [])];
  if (declared.env || objectAt(declared, "options").apiKey) return own;
  // The commonest providers are known even where OpenCode cannot be downloaded.
  if (["anthropic", "openai"].includes(providerID)) return [...own, `${providerID.toUpperCase()}_API_KEY`];
  const entry = await openCodeOf(runtime).lookUp(providerID);
  return [...own, ...(entry?.env ?? [])];
}

/** What the user declared, or else what the catalogue says, so that a model costs the same on every runner. */
async function lookUpPrice(model: string, runtime: Runtime): Promise<ListedPrice | undefined> {
  const { setup, priceOf, lookUp } = openCodeOf(runtime);
  try {
    const { providerID, modelID } = splitModel(model);
    const provider = objectAt(setup().providers, providerID);
    const declared = priceOf(model) ?? priceIn(objectAt(provider, "models", modelID));
    if (declared || provider.npm) return declared;
    const entry = await lookUp(providerID);
    if (!entry) return undefined;
    const listed = priceIn(objectAt(entry.small, "models", modelID));
    if (listed) return listed;
    const { assumedPrice } = assumeModel(modelID, entry);
    return assumedPrice && { ...assumedPrice, assumed: true };
  } catch {
    // Whatever is wrong with the set-up, the attempts say so.
    return undefined;
  }
}

function priceIn(model: ConfigObject): Price | undefined {
  const { input, output, cache_read, cache_write } = objectAt(model, "cost");
  if (typeof input !== "number" || typeof output !== "number") return undefined;
  return { input, output, cacheRead: Number(cache_read) || undefined, cacheWrite: Number(cache_write) || undefined };
}
