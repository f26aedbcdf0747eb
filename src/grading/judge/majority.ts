import type { Vote } from "../../model/evidence.ts";

export function countVotes(votes: readonly Vote[]) {
  const count = (verdict: Vote["verdict"]) => votes.filter((vote) => vote.verdict === verdict).length;
  const [passes, failures, abstentions] = [count("PASS"), count("FAIL"), count(null)];
  const counts = { samples: votes.length, pass_count: passes, fail_count: failures, null_count: abstentions };
  if (abstentions >= votes.length / 2)
    return { ...counts, majority_verdict: null, reason: "judge_unavailable_majority" };
  if (passes === failures) return { ...counts, majority_verdict: null, reason: "tied_or_inconclusive" };
  return { ...counts, majority_verdict: passes > failures ? ("PASS" as const) : ("FAIL" as const), reason: "ok" };
}
