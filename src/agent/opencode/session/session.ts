import type { QuestionInfo } from "@opencode-ai/sdk/v2/client";
import { endsWithin, onAbort } from "../../../system/process/timing.ts";
import { faultOf } from "../../fault.ts";
import type { Server, ServerEvent } from "../server/server.ts";
import { faultOfCall } from "./faults.ts";
import { createSessionWatch, type WatchOptions } from "./watch.ts";

export interface SessionRequest extends WatchOptions {
  directory: string;
  prompt: string;
  /** As `data:` URLs. */
  images?: string[];
  variant?: string;
  /** OpenCode's default agent if left out. */
  agent?: string;
  system?: string;
  /** Answers the question tool. Without it, a question is turned down. */
  answer?(question: string, signal: AbortSignal): Promise<string>;
}

const ABORT_LIMIT_MS = 10_000;

/** Runs one prompt in a new session, or after earlier turns, until it ends, breaks or runs out of time. Never rejects. */
export async function runSession(server: Server, request: SessionRequest) {
  const { directory, prompt, model, variant, agent, system, earlier, answer } = request;
  const { session } = server.client;
  const watch = createSessionWatch(request);
  const { turn } = watch;
  const stopFollowing = server.follow({ directory, hear, decideCall: watch.decideCall });
  const ignoreLoss = onAbort(server.lost, () => turn.fail(faultOf(server.lost.reason)));

  function hear(event: ServerEvent): void {
    watch.hear(event);
    if (event.type === "question.asked" && answer) {
      const { id: requestID, questions } = event.properties;
      const replying = turn.awaitUser(answer(questions.map(questionText).join("\n"), turn.ended)).then((text) => {
        const answers = questions.map((_, index) => [index === 0 ? text : "See my first answer."]);
        return server.client.question.reply({ directory, requestID, answers }, { throwOnError: true });
      });
      replying.catch((error) => turn.fail(faultOf(error)));
    } else turnDown(server, event, directory);
  }

  async function begin() {
    // With a title of ours, OpenCode makes no model call for one.
    const create = () => session.create({ directory, title: "eval" }, { throwOnError: true });
    const sessionID = earlier?.sessionID ?? (await create()).data.id;
    if (!watch.follow(sessionID)) return;
    const images = request.images?.map((url) => ({ type: "file" as const, mime: url.split(/[:;]/)[1] ?? "", url }));
    const parts = [{ type: "text" as const, text: prompt }, ...(images ?? [])];
    await session.promptAsync({ directory, sessionID, model, variant, agent, system, parts });
  }

  const begun = begin().catch((error) => turn.fail(faultOfCall(error)));
  const outcome = await turn.outcome;
  const [waitedMs, soFar] = [turn.waitedMs(), watch.soFar()];
  const { sessionID } = soFar;
  if (sessionID && !watch.isIdle() && !server.lost.aborted) {
    const aborted = begun.then(() => session.abort({ directory, sessionID }));
    // A server that cannot stop a session would go on spending, and is of no use to the others either.
    if (!(await endsWithin(aborted, ABORT_LIMIT_MS))) await server.stop().catch(() => {});
  }
  stopFollowing();
  ignoreLoss();
  return { outcome, calls: watch.calls(), waitedMs, soFar };
}

function questionText({ question, options }: QuestionInfo): string {
  return [question, ...options.map(({ label, description }) => `- ${label}: ${description}`)].join("\n");
}

/** Nobody is there to ask, so what would wait for an answer fails as a tool's error. */
function turnDown({ client }: Server, event: ServerEvent, directory: string): void {
  // Turning one request down also turns down the others that wait, which are then no longer found.
  const ignore = () => {};
  if (event.type === "permission.asked") {
    const message = "This needs an approval, and nobody is there to give it. Go on without it.";
    client.permission.reply({ directory, requestID: event.properties.id, reply: "reject", message }).catch(ignore);
  } else if (event.type === "question.asked") {
    client.question.reject({ directory, requestID: event.properties.id }).catch(ignore);
  }
}
