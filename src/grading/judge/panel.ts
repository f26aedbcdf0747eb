import type { Ballot, SentToJudge, Vote } from "../../model/evidence.ts";
import { type GatheringContext, type GradingServices, inline } from "../check-kind.ts";
import { ASKED_AGAIN, JUDGE_SYSTEM_PROMPT, judgePrompt } from "./protocol.ts";
import { parseReply, type ReadVote } from "./reply.ts";
import { type ViewSource, viewTask } from "./view.ts";

/** One artifact before one model. Without a model, the sealed votes of any model count. */
interface Hearing {
  model: string | undefined;
  targetFile: string | null;
  source: ViewSource;
  sha: string;
  /** How many votes each statement needs. */
  wanted: Map<string, number>;
}

/** The votes on each statement: those on record, and new ones where a judge is at hand. One call a vote covers all. */
export async function collectVotes(hearing: Hearing, context: GatheringContext): Promise<Map<string, Vote[]>> {
  const { model, targetFile, sha, wanted } = hearing;
  const sealed = sealedBallots(hearing, context);
  const votes = new Map([...wanted.keys()].map((statement) => [statement, sealed.get(statement)?.votes ?? []]));

  const { judge, earlier } = context.services;
  const isOfHearing = (sent: SentToJudge) => sent.target_file === targetFile && sent.model === (model ?? sent.model);
  if (sealed.size > 0) for (const sent of earlier?.sent_to_judge?.filter(isOfHearing) ?? []) keepSent(sent, context);
  if (!judge || model === undefined) {
    context.record.ballots.push(...[...sealed.values()].filter(({ statement }) => wanted.has(statement)));
    return votes;
  }

  const rounds: string[][] = [];
  for (const [statement, samples] of wanted) {
    const kept = votesToKeep(votes.get(statement) ?? [], samples);
    votes.set(statement, kept);
    while (rounds.length < samples - kept.length) rounds.push([]);
    for (const round of rounds.slice(0, samples - kept.length)) round.push(statement);
  }
  const ask = rounds.length > 0 && (await openPanel({ ...hearing, model }, judge, context));
  const replies = ask ? await Promise.all(rounds.map(ask)) : [];
  for (const [round, reply] of replies.entries()) {
    for (const [index, vote] of reply.entries()) votes.get(rounds[round]?.[index] ?? "")?.push(vote);
  }

  const about = { target_file: targetFile, artifact_sha: sha, view: 2, ground_truth: truthOf(context) } as const;
  for (const [statement, cast] of votes) context.record.ballots.push({ model, statement, ...about, votes: cast });
  return votes;
}

function truthOf({ definition: { document } }: GatheringContext): string | undefined {
  return typeof document.ground_truth === "string" ? document.ground_truth.trim() : undefined;
}

function keepSent(sent: SentToJudge, { record }: GatheringContext): void {
  record.sent_to_judge ??= [];
  const isKept = record.sent_to_judge.some(({ model, prompt }) => model === sent.model && prompt === sent.prompt);
  if (!isKept) record.sent_to_judge.push(sent);
}

/** Builds the view, and gives the function that takes one vote on each of some statements. */
async function openPanel(
  { model, targetFile, source }: Hearing & { model: string },
  judge: NonNullable<GradingServices["judge"]>,
  context: GatheringContext,
): Promise<(statements: string[]) => Promise<Vote[]>> {
  const { run, signal } = context.services;
  const build = (takesImages: boolean) => run(viewTask, { ...source, secrets: judge.secrets ?? [], takesImages });
  let view = await build(true);
  if ("images" in view && view.images.length > 0 && !(await judge.takesImages?.(model))) view = await build(false);
  if ("unfit" in view) {
    const vote = abstain(`not asked, since ${view.unfit}`);
    return async (statements) => statements.map(() => vote);
  }
  const shown = view;

  async function ask(statements: string[], reminder = ""): Promise<ReadVote[]> {
    const prompt = judgePrompt(shown, statements, truthOf(context)) + reminder;
    const request = { model, system: JUDGE_SYSTEM_PROMPT, prompt };
    keepSent({ ...request, target_file: targetFile, images: shown.images.map(({ path }) => path) }, context);
    const reply = await judge.call({ ...request, images: shown.images }, signal);
    context.spent.push(reply.usage);
    return reply.status === "answered"
      ? parseReply(reply.text, statements.length, shown.text)
      : statements.map(() => abstain(inline(reply.fault.message, 300)));
  }

  return async (statements) => {
    const first = await ask(statements);
    const unread = statements.filter((_, index) => first[index]?.unread);
    const second = unread.length > 0 ? await ask(unread, ` ${ASKED_AGAIN}`) : [];
    return first.map((vote) => {
      const { verdict, reason } = (vote.unread && second.shift()) || vote;
      const isBlind = verdict === "FAIL" && shown.gap !== undefined && !/^regardless\b/i.test(reason);
      return isBlind
        ? abstain(`a FAIL may rest on what it did not see in full: ${shown.gap}`)
        : { verdict, reason: reason.replace(/^regardless(?: [-–—]|[.:,]|$) */i, "") };
    });
  };
}

function abstain(reason: string): Vote {
  return { verdict: null, reason };
}

function sealedBallots(hearing: Hearing, context: GatheringContext): Map<string, Ballot> {
  const { earlier, judge } = context.services;
  // After redaction, the sealed evidence no longer reads as the judge saw it.
  const readsDifferently = Boolean(earlier?.altered.length);
  const isOnThis = ({ view, artifact_sha }: Ballot) =>
    // A vote of 0.6 is bound to its evidence by the seal. It saw less of a whole attempt, so a judge at hand is asked anew.
    view === undefined ? !judge || hearing.targetFile !== null : readsDifferently || artifact_sha === hearing.sha;
  const matching = (earlier?.ballots ?? []).filter(
    (ballot) =>
      ballot.model === (hearing.model ?? ballot.model) &&
      ballot.target_file === hearing.targetFile &&
      ballot.ground_truth === truthOf(context) &&
      isOnThis(ballot),
  );
  return new Map(matching.map((ballot) => [ballot.statement, ballot]));
}

/** A decision stands. Otherwise the abstentions are asked again, or everyone if the votes were tied without any. */
function votesToKeep(sealed: readonly Vote[], samples: number): Vote[] {
  const votes = sealed.slice(0, samples);
  if (votes.length === samples && countVotes(votes).majority_verdict !== null) return votes;
  const cast = votes.filter(({ verdict }) => verdict !== null);
  return cast.length === samples ? [] : cast;
}

export function countVotes(votes: readonly Vote[]) {
  const count = (verdict: Vote["verdict"]) => votes.filter((vote) => vote.verdict === verdict).length;
  const [passes, failures, abstentions] = [count("PASS"), count("FAIL"), count(null)];
  const counts = { samples: votes.length, pass_count: passes, fail_count: failures, null_count: abstentions };
  if (abstentions >= votes.length / 2)
    return { ...counts, majority_verdict: null, reason: "judge_unavailable_majority" };
  if (passes === failures) return { ...counts, majority_verdict: null, reason: "tied_or_inconclusive" };
  return { ...counts, majority_verdict: passes > failures ? ("PASS" as const) : ("FAIL" as const), reason: "ok" };
}
