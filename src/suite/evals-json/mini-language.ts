import type { RawCheck } from "./statement.ts";

/** Statements such as `contains 'date'`, which are about the final answer and ignore letter case. */
export function miniLanguageCheck(text: string): RawCheck | undefined {
  const phrases = text.split(/ or (?=contains )/i).map((part) => phraseAfter("contains", part));
  if (phrases.every((phrase) => phrase !== undefined)) return { ...search(phrases, false), ignore_case: true };
  const absent = phraseAfter("does not contain", text);
  if (absent !== undefined) return { ...search([absent], false, true), ignore_case: true };
  const start = phraseAfter("starts with", text);
  if (start !== undefined) return { ...search([`\\A\\s*${escapeRegex(start)}`], true), ignore_case: true };
  const end = phraseAfter("ends with", text);
  if (end !== undefined) return { ...search([`${escapeRegex(end)}\\s*\\z`], true), ignore_case: true };
  const lines = /^has at least ([1-9]\d{0,2}) lines?$/i.exec(text)?.[1];
  if (lines !== undefined) return search([`\\A(?:.*\\n){${Number(lines) - 1}}.`], true);
  const [, pattern, flag] = /^matches (?:regex|pattern) \/(.+)\/(i?)$/is.exec(text) ?? [];
  if (pattern === undefined) return undefined;
  return { ...search([pattern], true), ignore_case: flag ? true : undefined };
}

/** A search for any one of `values`. */
export function search(values: string[], isRegex: boolean, negated = false): RawCheck {
  const kind = negated ? "output_not_contains" : "output_contains";
  if (!isRegex && values.length === 1) return { kind, value: values[0] };
  return { kind, value: (isRegex ? values : values.map(escapeRegex)).join("|"), regex: true };
}

function phraseAfter(verb: string, text: string): string | undefined {
  if (!text.toLowerCase().startsWith(`${verb} `)) return undefined;
  const [, single, double] = /^(?:'([^']+)'|"([^"]+)")$/.exec(text.slice(verb.length + 1)) ?? [];
  return single ?? double;
}

function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
