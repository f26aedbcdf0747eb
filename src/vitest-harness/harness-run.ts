import type { ToolPart } from "@opencode-ai/sdk/v2/client";
import type { HarnessRun, JsonValue, TranscriptEvent, UsageSummary } from "vitest-evals/harness";
import { type ModelCall, type PriceList, usageOfCalls } from "../agent/usage.ts";
import type { Redactor } from "../evidence/secrets/redaction.ts";
import { opencode } from "../evidence/transcript/opencode.ts";
import { sumOf } from "../model/collections.ts";
import type { Availability, ChangedFile, Diagnostic, OpenCodeEvidence } from "./evidence.ts";
import type { ResolvedOptions } from "./options.ts";
import type { ObservedPart, SessionObservation } from "./read-back.ts";

/** What has been learnt of a run so far, not yet redacted. */
export interface HarnessFindings extends SessionObservation {
  /** `partial`: the parts are those heard while the session ran, since it could not be read back. */
  observed: Availability;
  /** Whether the agent finished its turn. */
  answered: boolean;
  rootID?: string;
  priceOf?: PriceList;
  opencodeVersion?: string;
  files?: ChangedFile[];
  diagnostics?: Record<"stdout" | "stderr", ReturnType<typeof openDiagnostic>>;
}

export function assembleRun(
  findings: HarnessFindings,
  options: ResolvedOptions,
  redactor: Redactor,
): HarnessRun<string> {
  const { parts, rootID, observed, opencodeVersion, files, diagnostics } = findings;
  const events = eventsOf(parts, rootID, redactor);
  const { usage, tokens, cost } = summariseUsage(findings);
  const output = findings.answered ? observed : "unavailable";
  const streams = diagnostics && { stdout: diagnostics.stdout.end(), stderr: diagnostics.stderr.end() };
  const kept = streams?.stdout.truncated || streams?.stderr.truncated ? "partial" : "available";
  const metadata: OpenCodeEvidence = {
    availability: {
      events: observed,
      output,
      tokens,
      cost,
      files: files ? "available" : "unavailable",
      diagnostics: streams ? kept : "unavailable",
    },
    agent: redactor.name(options.agent),
    ...(opencodeVersion && { opencodeVersion }),
    ...(files && { files: files.map((file) => redactFile(file, redactor)) }),
    ...(streams && { diagnostics: streams }),
  };
  const model = { provider: redactor.name(options.model.providerID), model: redactor.name(options.model.id) };
  const toolCalls = events.filter(({ type }) => type === "tool_call").length;
  return {
    output: output === "unavailable" ? "" : redactor.text(finalText(findings)),
    session: { events, ...model, metadata },
    usage: { ...model, ...usage, ...(observed === "available" && { toolCalls }) },
    errors: [],
  };
}

/** The text of the last step of the prompt's own session. */
function finalText({ parts, rootID }: HarnessFindings): string {
  const own = parts.flatMap(({ part, role }) => (part.sessionID === rootID && role === "assistant" ? part : []));
  const last = own.filter(({ messageID }) => messageID === own.at(-1)?.messageID);
  return last.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

function redactFile({ path, change, text }: ChangedFile, redactor: Redactor): ChangedFile {
  return { path: redactor.name(path), change, ...(text !== undefined && { text: redactor.text(text) }) };
}

/** A figure is given only if it is whole, since a reader of `usage` would take a lower bound for the total. */
function summariseUsage({ calls, priceOf = () => undefined, observed }: HarnessFindings) {
  const { tokens, cost } = usageOfCalls(calls, priceOf);
  const hasTokens = observed === "available" && tokens.status === "measured";
  const usd = observed === "available" && Number.isFinite(cost.usd) ? cost.usd : null;
  const [inputTokens, outputTokens] = [tokens.input_tokens ?? 0, tokens.output_tokens ?? 0];
  const steps = calls.flatMap((call) => call.steps);
  const sum = (pick: (counts: ModelCall["steps"][number]["tokens"]) => number) =>
    sumOf(steps, (step) => pick(step.tokens));
  const cached = { cacheReadTokens: sum(({ cache }) => cache.read), cacheWriteTokens: sum(({ cache }) => cache.write) };
  const usage: UsageSummary = {
    ...(hasTokens && {
      inputTokens,
      outputTokens,
      reasoningTokens: sum(({ reasoning }) => reasoning),
      totalTokens: inputTokens + outputTokens,
    }),
    metadata: { ...(hasTokens && cached), ...(usd !== null && { costUsd: usd }) },
  };
  const marker = (present: boolean): Availability => (present ? "available" : "unavailable");
  return { usage, tokens: marker(hasTokens), cost: marker(usd !== null) };
}

/** A figure is left out once any run lacks it. */
type Totals = { inputTokens?: number; outputTokens?: number; costUsd?: number };

/** Vitest gives each test one signal. */
const totalsByTest = new WeakMap<AbortSignal, Totals>();

/** vitest-evals reports only a test's last run, so each run also says what those before it used. */
export function withEarlierRuns(usage: UsageSummary, signal: AbortSignal): UsageSummary {
  const earlierRuns = totalsByTest.get(signal);
  const own = { ...usage, costUsd: usage.metadata?.costUsd };
  const totals: Totals = {};
  for (const key of ["inputTokens", "outputTokens", "costUsd"] as const) {
    const [before, now] = [earlierRuns ? earlierRuns[key] : 0, own[key]];
    if (before !== undefined && typeof now === "number") totals[key] = before + now;
  }
  totalsByTest.set(signal, totals);
  return earlierRuns ? { ...usage, metadata: { ...usage.metadata, earlierRuns } } : usage;
}

/** Keeps the last `limit` characters of a stream. It is redacted first, so that the cut cannot split a secret. */
export function openDiagnostic(redactor: Redactor, limit: number) {
  const stream = redactor.stream();
  let kept = "";
  let truncated = false;

  function trimPast(length: number): void {
    if (kept.length <= length) return;
    kept = kept.slice(-limit).replace(/^[\udc00-\udfff]/, "");
    truncated = true;
  }

  return {
    write(text: string): void {
      kept += stream.write(text);
      // Trimming at every chunk would copy all that is kept each time.
      trimPast(2 * limit);
    },
    end(): Diagnostic {
      kept += stream.end();
      trimPast(limit);
      return { text: kept, truncated };
    },
  };
}

type EventJson = Record<string, JsonValue>;

/** Only content is redacted. Types, roles and ids are ours, so that no secret, however short, can garble them. */
function eventsOf(parts: readonly ObservedPart[], rootID: string | undefined, redactor: Redactor) {
  const sessions = new Map([[rootID, 0]]);
  let calls = 0;
  return parts.flatMap(({ part, role, parentID }): TranscriptEvent[] => {
    if (!sessions.has(part.sessionID)) sessions.set(part.sessionID, sessions.size);
    const metadata = { session: sessions.get(part.sessionID) ?? 0, subagent: parentID !== undefined };
    if (part.type === "tool") return toolEvents(part, `call-${++calls}`, metadata, redactor);
    if (part.type !== "text" || part.text === "") return [];
    return [{ type: "message", role, content: redactor.text(part.text), metadata }];
  });
}

function toolEvents(part: ToolPart, id: string, metadata: EventJson, redactor: Redactor): TranscriptEvent[] {
  const { state } = part;
  const decode = opencode.start();
  return decode({ type: "tool_use", part }).flatMap((event): TranscriptEvent | [] => {
    if (event.type !== "tool_call" && event.type !== "tool_result") return [];
    const { tool, askedFor, input } = event.call;
    const name = redactor.name(askedFor ?? tool);
    if (event.type === "tool_call") {
      const given = askedFor === undefined && { arguments: redactor.json(input) as EventJson };
      const started = state.status !== "pending" && { startedAt: new Date(state.time.start).toISOString() };
      return { type: "tool_call", id, name, ...given, ...started, metadata };
    }
    if (state.status === "pending" || state.status === "running") return [];
    const [{ failed, exitCode }, text] = [event, redactor.text(event.text)];
    return {
      type: "tool_result",
      toolCallId: id,
      name,
      ...(failed ? { error: { message: text } } : { content: text }),
      finishedAt: new Date(state.time.end).toISOString(),
      durationMs: state.time.end - state.time.start,
      metadata: { ...metadata, ...(typeof exitCode === "number" && { exitCode }) },
    };
  });
}
