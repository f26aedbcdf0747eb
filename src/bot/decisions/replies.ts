import * as z from "zod";
import type { Pull } from "../../github/pull-requests.ts";
import { Status } from "../../model/status.ts";
import { unicodeEscape } from "../../model/text.ts";
import { counted, formatUsd, shortCommit } from "../../report/figures.ts";
import { markdownCell, markdownCode, markdownText } from "../../report/markup/escape.ts";
import { tryParseJson } from "../../system/json-values.ts";
import { COMMAND_HELP, type CommentCommand } from "./parse.ts";

/** The case as a reviewer saw it. Several uses of the Action may each have run it. */
const SeenCase = z.object({
  inputs_sha: z.string(),
  rubric_sha: z.string(),
  run_id: z.string(),
  manifest_sha256: z.string().optional(),
});
export type SeenCase = z.infer<typeof SeenCase>;

/** What one command referred to at the moment when it was given. */
export const DecisionScope = z.object({
  /** In full, so that no later commit can answer to the same abbreviation. */
  commit: z.string(),
  /** `skill/id`. */
  case: z.string().optional(),
  /** The fingerprints of what is accepted or waived. Without them the decision holds for `commit` alone. */
  covers: z.array(z.string()).optional(),
  seen: z.array(SeenCase).optional(),
  /** What was left of the budget where `continue` takes up. */
  left_usd: z.number().optional(),
  /** The result that a rerun replaces. */
  earlier: z.object({ status: Status, reason: z.string() }).optional(),
});
export type DecisionScope = z.infer<typeof DecisionScope>;

/**
 * The hidden part of the bot's answer to a comment, and the decision's audit record. It grants nothing by itself: who
 * decided, and what, is always read from the comment that it points to.
 */
export const Receipt = z.object({
  version: z.literal(1),
  comment_id: z.number(),
  /** Of the comment as it was first posted. Once that is edited, its commands are void. */
  body_sha256: z.string(),
  /** One for each command of the comment. */
  bindings: z.array(DecisionScope),
});
export type Receipt = z.infer<typeof Receipt>;

const MARKER = /^<!-- eval-harness receipt (\{.*?\}) -->/;

function formatReceipt(receipt: Receipt): string {
  // Without angle brackets, no text inside can end the HTML comment.
  const json = JSON.stringify(receipt).replace(/[<>@\u2028\u2029]/g, unicodeEscape);
  return `<!-- eval-harness receipt ${json} -->`;
}

export function parseReceipt(body: string): Receipt | undefined {
  return Receipt.safeParse(tryParseJson(MARKER.exec(body)?.[1] ?? "")).data;
}

export function helpReply(): string {
  const rows = Object.values(COMMAND_HELP).map(
    ({ usage, effect }) => `| ${markdownCell(markdownCode(usage))} | ${effect} |`,
  );
  return [
    "| Command | Effect |\n|---|---|",
    ...rows,
    "\nCommands need write permission. CASE is `skill/id`, and SHA is the commit that you looked at. " +
      "One comment can start with several commands, one a line.",
  ].join("\n");
}

export function refusalReply(login: string, message: string): string {
  return `On the command of ${markdownCode(login)}: ${markdownText(message)}`;
}

/** The audit record of a comment's decisions, for people and for later runs. */
export function receiptReply(receipt: Receipt, commands: CommentCommand[], login: string, pull: Pull): string {
  const who = `${markdownCode(login)}${login === pull.author ? " (the author)" : ""}`;
  const lines = receipt.bindings.flatMap((scope, index) => {
    const command = commands[index];
    if (!command || command.kind === "help") return [];
    const reason = "reason" in command && command.reason ? `: ${markdownText(command.reason)}` : ".";
    return [`- ${who} ${describe(command, scope)} at ${markdownCode(shortCommit(scope.commit))}${reason}`];
  });
  const movedOn = receipt.bindings.some(({ commit }) => commit !== pull.head.sha)
    ? "\n\nThe pull request has moved on since. A decision holds only for what has not changed."
    : "";
  return `${formatReceipt(receipt)}\nRecorded:\n\n${lines.join("\n")}${movedOn}`;
}

function describe(command: Exclude<CommentCommand, { kind: "help" }>, scope: DecisionScope): string {
  const name = markdownCode(scope.case ?? "");
  switch (command.kind) {
    case "review":
      return `reviewed ${name} as ${command.verdict}`;
    case "accept":
      return `accepted ${scope.covers ? counted(scope.covers.length, "gate change") : "the gate changes"}`;
    case "waive":
      return "bypassed the check";
    case "rerun":
      return `asked for fresh attempts of ${name}`;
    case "continue":
      return `extended the budget by ${formatUsd(command.usd)}`;
    case "explain":
      return `asked for the cause of the failure of ${name}`;
  }
}
