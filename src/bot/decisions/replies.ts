import { counted, formatUsd, shortCommit } from "../../report/figures.ts";
import { markdownCell, markdownCode, markdownText } from "../../report/markup/escape.ts";
import type { Pull } from "../job/event.ts";
import { COMMAND_HELP, type CommentCommand } from "./parse.ts";
import { type DecisionScope, formatReceipt, type Receipt } from "./receipt.ts";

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
