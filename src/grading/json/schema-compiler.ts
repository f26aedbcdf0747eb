import { Ajv, type Options, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { messageOf } from "../../model/problem.ts";
import type { JsonObject } from "../../system/json-values.ts";

const DRAFTS = [
  { name: /2020-12/, Compiler: Ajv2020 },
  { name: /2019-09/, Compiler: Ajv2019 },
  { name: /draft-0[67]/, Compiler: Ajv },
];

/** A misspelt keyword or format would check nothing, so it is refused. `x-note` is fine, and Ajv does obey `$anchor`. */
function refuseUnknown(message: unknown): void {
  const text = String(message).replace("strict mode: ", "");
  if (/^unknown (keyword|format)/.test(text) && !/keyword: "(x-|example"|\$anchor")/.test(text)) throw new Error(text);
}

const OPTIONS: Options = {
  allErrors: true,
  multipleOfPrecision: 7,
  ownProperties: true,
  strict: false,
  strictSchema: "log",
  logger: { log: refuseUnknown, warn: refuseUnknown, error: refuseUnknown },
};

export function compileSchema({ $schema = "2020-12", ...schema }: JsonObject): ValidateFunction {
  try {
    // An asynchronous validator returns a promise, which would read as a pass.
    if (schema.$async) throw new Error("`$async` is not supported");
    const draft = DRAFTS.find(({ name }) => name.test(String($schema)));
    if (!draft) throw new Error("`$schema` must name draft 2020-12, 2019-09 or 07");
    return formats.default(new draft.Compiler(OPTIONS)).compile(schema);
  } catch (error) {
    throw new Error(`\`schema\` is not a valid JSON Schema: ${messageOf(error)}`);
  }
}
