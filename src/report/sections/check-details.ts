import * as z from "zod";
import { groupBy } from "../../model/collections.ts";
import { type CheckResult, isFromSampling, isHarnessError } from "../../model/results/check-result.ts";
import { heldText, labelOf } from "../../model/results/unmet-checks.ts";
import { clip } from "../../model/text.ts";
import { excerpt, formatValue } from "../figures.ts";
import { type Block, between, joined, list, strong, type Text } from "../markup/document.ts";
import { badgeOf } from "../severity.ts";
import { brief, type DisplayLimits, omitted, someBlocks } from "../view.ts";

const Votes = z.object({
  per_sample: z.array(z.object({ verdict: z.string().nullish(), reason: z.string().nullish() })),
});
const Preview = z.object({
  prompt: z.string().optional(),
  answer: z.string().optional(),
  files: z.array(z.object({ path: z.string(), text: z.string() })),
});

export function checkTitle(check: CheckResult, limits: DisplayLimits, baseName?: string): Text {
  const standing = check.ruling === "unsteady" ? "unsteady, blocks nothing" : !check.required && "optional";
  const remarks = between(" (", joined([standing, heldText(check, baseName)], ", "), ")");
  const hint = check.diff_hint === labelOf(check) ? "" : clip(check.diff_hint, limits.characters);
  if (isHarnessError(check) || (isFromSampling(check) && hint !== "")) return [badgeOf(check.status), " ", hint];
  return [badgeOf(check.status), " ", strong(brief(labelOf(check)).trim() || check.kind), remarks, between(": ", hint)];
}

export function checkEvidence(check: CheckResult, limits: DisplayLimits): Block {
  if (isSelfEvident(check)) return [];
  const expected = valueBlock("Expected", check.expected, limits);
  const rubric = check.expected !== brief(labelOf(check)) && expected;
  if (check.status === "PENDING") return [rubric, preview(check, limits)];
  const votes = judgeVotes(check, limits);
  if (votes.length > 0) return [rubric, votes];
  // For these, the hint is the whole story.
  if (check.status === "ERROR" || isFromSampling(check)) return [];
  return [expected, valueBlock("Actual", check.actual, limits)];
}

/** Its title already says that a short text or a file is there or is not. */
function isSelfEvident({ expected, actual }: CheckResult): boolean {
  const isShort = typeof expected === "string" && expected.length <= 100 && !expected.includes("\n");
  return isShort && (actual === "absent" || actual === "present" || actual === "missing");
}

export function valueBlock(label: string, content: unknown, limits: DisplayLimits): Block {
  if (content === undefined || content === null) return undefined;
  const text = excerpt(formatValue(content).trimEnd(), limits.characters);
  return { type: "verbatim", language: "text", label, text };
}

function judgeVotes(check: CheckResult, limits: DisplayLimits): Block[] {
  const votes = Votes.safeParse(check.judge).data?.per_sample ?? [];
  const alike = groupBy(votes, ({ verdict, reason }) => [
    `${verdict ? `voted ${verdict}` : "abstained"}${reason ? `: ${reason}` : ""}`,
  ]);
  const items = [...alike]
    .slice(0, limits.checks)
    .map(([vote, { length }]) => ["The judge ", clip(vote, limits.characters), length > 1 && ` (${length} votes)`]);
  return [...list(items), ...omitted(alike.size, limits.checks, "vote")];
}

/** What the agent produced, for a person who is to review it. */
function preview(check: CheckResult, limits: DisplayLimits): Block {
  const { prompt, answer, files = [] } = Preview.safeParse(check.preview).data ?? {};
  return [
    valueBlock("The prompt", prompt, limits),
    valueBlock("The agent's answer", answer || undefined, limits),
    someBlocks(files, limits.checks, "file", (file) => valueBlock(brief(file.path), file.text, limits)),
  ];
}
