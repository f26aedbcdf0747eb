import * as z from "zod";
import { fileDigest } from "../../evidence/digest.ts";
import { finalMessage, transcriptOf } from "../../evidence/transcript/outline.ts";
import { previewWrittenFiles } from "../../evidence/workdir-files.ts";
import type { Evidence } from "../../model/evidence.ts";
import { clip } from "../../model/text.ts";
import { isJsonObject } from "../../system/json-values.ts";
import { parseStoredJson } from "../../system/stored-json.ts";
import { defineKind, type Finding, inline } from "../check-kind.ts";
import { fileSource, findCheckedFile, readCheckedFile } from "../checked-file.ts";
import { checkSchema, fraction, plainPath, text, workdirPath } from "../fields.ts";

const PREVIEW = { files: 5, characters: 3000 };
const BYTES_A_CHARACTER = 4;
const expected = "human verdict PASS";

const name = z.union([text, z.number().transform(String)], "must be text that is not empty");

const SubmittedReview = z.object({
  verdict: z
    .string("must be PASS or FAIL")
    .toUpperCase()
    .pipe(z.enum(["PASS", "FAIL"], "must be PASS or FAIL")),
  reviewer: name,
  rubric_version: name,
  timestamp: name,
  score: fraction.nullish(),
  rationale: z.string("must be text").nullish(),
});

export const humanReview = defineKind({
  schema: checkSchema("human_review", {
    rubric: text.optional().describe("What the reviewer should look for"),
    review_file: workdirPath.optional().describe("A review record in the workdir (default human-review.json)"),
    file: workdirPath.optional().describe("Another name for `review_file`"),
  }),
  subject: (spec) => recordPath(spec),
  describe: ({ rubric }) => (rubric === undefined ? "a person's review" : inline(rubric, 300)),
  reads: (spec) => [fileSource(recordPath(spec))],
  needs: { review: true },
  grade(spec, context) {
    const { definition, evidence, record } = context;
    const path = recordPath(spec);
    if (context.review) {
      record.review = context.review;
      return verdictOf(context.review, null);
    }
    const pending = (hint: string): Finding => {
      const { answer, files } = summariseForReview(evidence, PREVIEW);
      const preview = { prompt: clip(definition.prompt, PREVIEW.characters), ...(answer !== "" && { answer }), files };
      const details = { evidence: { path, status: "pending" }, preview };
      return { status: "PENDING", expected: spec.rubric ?? expected, actual: "pending", hint, details };
    };
    const found = findCheckedFile(context, path);
    if ("absent" in found) return pending("no review is recorded");
    if (evidence.observation && evidence.observation.initial_files[plainPath(path)] !== fileDigest(found.file)) {
      return pending(`the agent wrote \`${path}\` itself, so it does not count`);
    }

    const content = readCheckedFile(context, path);
    const sidecar = "text" in content ? parseStoredJson(content.text, "review", { file: path }) : undefined;
    if (!isJsonObject(sidecar)) throw new Error(`\`${path}\` is not a JSON object.`);
    if (String(sidecar.status).toLowerCase() === "pending") return pending(`the review in \`${path}\` is pending`);
    const review = SubmittedReview.safeParse(sidecar);
    if (review.success) return verdictOf(review.data, path);
    const faults = review.error.issues.map(({ path: [key], message }) =>
      sidecar[String(key)] === undefined ? `\`${String(key)}\` is missing` : `\`${String(key)}\` ${message}`,
    );
    throw new Error(`In \`${path}\`, ${faults.join(", and ")}.`);
  },
});

function recordPath(spec: { review_file?: string; file?: string }): string {
  return spec.review_file ?? spec.file ?? "human-review.json";
}

function verdictOf(review: z.infer<typeof SubmittedReview>, path: string | null): Finding {
  const { verdict, reviewer, rubric_version, timestamp, rationale = null } = review;
  return {
    status: verdict,
    expected,
    actual: verdict,
    score: review.score ?? undefined,
    hint: verdict === "PASS" ? "" : inline(`${reviewer} failed it${rationale ? `: ${rationale}` : ""}`, 300),
    details: { evidence: { path, status: "submitted", reviewer, rubric_version, timestamp, rationale } },
  };
}

/** Enough of the evidence for a reviewer to decide. */
export function summariseForReview(evidence: Evidence, most: { files: number; characters: number }) {
  const transcript = transcriptOf(evidence);
  const { files, more } = previewWrittenFiles(evidence, most.files, BYTES_A_CHARACTER * (most.characters + 1));
  return {
    answer: "unavailable" in transcript ? "" : finalMessage(transcript, most.characters),
    files: files.map(({ path, text = "(binary)" }) => ({ path, text: clip(text, most.characters) })),
    more,
  };
}
