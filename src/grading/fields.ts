import * as z from "zod";
import { plainRelativePath } from "../system/confined-path.ts";

/** A loop, because a pattern anchored at the end takes quadratic time on many inner newlines. */
export function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n" || text[end - 1] === "\r") end--;
  return text.slice(0, end);
}

/** Text that may be empty. A YAML block's final newline is not part of it. */
export const anyText = z.string("must be text").overwrite(withoutFinalNewlines);

export const text = anyText.min(1, "must not be empty");

export const textList = z.array(text, "must be a list, such as [a, b]");

export const flag = z.boolean("must be true or false");

export const workdirPath = text.refine(
  (path) => path === "" || plainRelativePath(path) !== undefined,
  "must be a relative path inside the workdir, without `..`",
);

/** The form of a `workdirPath` by which files are looked up. Ids and messages keep the path as typed. */
export function plainPath(path: string): string {
  return plainRelativePath(path) ?? path;
}

export const count = z.int("must be a whole number, 0 or more").min(0);

export const fraction = z.number("must be a number from 0 to 1").min(0).max(1);

const sharedFields = {
  label: text.optional().describe("How reports name the check"),
  required: flag.optional().describe("Whether the check decides the status (default true)"),
  dimension: text.optional().describe("The quality dimension that its score counts toward (default: the kind)"),
  weight: z
    .number("must be a number above 0")
    .positive()
    .optional()
    .describe("Its weight in the dimension (default 1)"),
};

export type SharedFields = z.infer<z.ZodObject<typeof sharedFields>>;

export function checkSchema<Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) {
  return z.strictObject({ kind: z.literal(kind), ...shape, ...sharedFields });
}
