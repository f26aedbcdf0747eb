import type { ErrorObject, ValidateFunction } from "ajv";
import * as z from "zod";
import { finalMessage, transcriptOf } from "../../evidence/transcript/outline.ts";
import { refuseOver } from "../../model/limits.ts";
import { type JsonObject, tryParseJson } from "../../system/json-values.ts";
import { memoize } from "../../system/memo.ts";
import { clipValue, defineKind, type Finding, inline, withoutTranscript } from "../check-kind.ts";
import { CHECKED_FILE_BYTES, fileSource, readCheckedFile } from "../checked-file.ts";
import { checkSchema, workdirPath } from "../fields.ts";
import { timeLimit } from "../text/time-limit.ts";

const expected = "JSON that satisfies the schema";
const SHOWN_ERRORS = 10;

export const jsonSchema = defineKind({
  schema: checkSchema("json_schema", {
    file: workdirPath.optional().describe("A JSON file in the workdir; without it, the final message is checked"),
    schema: z
      .record(z.string(), z.unknown(), "must be a JSON Schema, written as a mapping")
      .refine((schema) => Object.keys(schema).length > 0, "must not be empty, because then any JSON would pass")
      .describe("A JSON Schema: draft 2020-12, unless its `$schema` names 2019-09 or draft-07"),
  }),
  subject: ({ file }) => file ?? "final",
  describe: ({ file }) => `${nameOf(file)} satisfies the schema`,
  reads: ({ file }) => [file === undefined ? "transcript" : fileSource(file)],
  compile: ({ schema }) => validatorOf(schema),
  async grade({ kind, file, schema }, context) {
    const validate = await validatorOf(schema);
    if (file !== undefined) {
      const content = readCheckedFile(context, file);
      if ("absent" in content) return { status: "FAIL", expected, actual: "file missing", hint: content.absent };
      return validateText(content.text, nameOf(file), validate);
    }
    const transcript = transcriptOf(context.evidence);
    if ("unavailable" in transcript) return withoutTranscript(kind, expected, transcript.unavailable);
    const message = finalMessage(transcript, CHECKED_FILE_BYTES + 1);
    refuseOver(CHECKED_FILE_BYTES, message.length, "final message");
    return validateText(withoutCodeFence(message.trim()), nameOf(file), validate);
  },
});

function nameOf(file: string | undefined): string {
  return file === undefined ? "the final message" : `\`${file}\``;
}

function withoutCodeFence(message: string): string {
  return /^(`{3,9}|~{3,9}) ?\w*[ \r]*\n(.*)\n\1$/s.exec(message)?.[2] ?? message;
}

function validateText(text: string, name: string, validate: ValidateFunction): Finding {
  const value = tryParseJson(text);
  if (value === undefined) return { status: "FAIL", expected, actual: clipValue(text), hint: `${name} is not JSON` };
  if (timeLimit("The schema")(() => validate(value))) return { status: "PASS", expected, actual: "valid" };
  const errors = (validate.errors ?? []).slice(0, SHOWN_ERRORS).map(describeError);
  return { status: "FAIL", expected, actual: errors, hint: `${name}: ${errors[0]}` };
}

function describeError({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues ?? params.allowedValue;
  const place = instancePath === "" ? "the top level" : `\`${instancePath}\``;
  return inline(`${place} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`, 300);
}

/** Compiling takes milliseconds, and every attempt of a case has the same schema. */
const validatorOf = memoize(async (schema: JsonObject) => {
  const { compileSchema } = await import("../json/schema-compiler.ts");
  return compileSchema(schema);
}, JSON.stringify);
