import { messageOf, unlessThrown } from "../../model/problem.ts";
import { quoted } from "../check-kind.ts";
import { timeLimit } from "./time-limit.ts";

/** Where a text first matches, or -1. */
export type Finder = (text: string) => number;

/** `^` and `$` match at each line. Throws if the pattern is invalid. */
export async function compilePattern(source: string, ignoreCase = false): Promise<Finder> {
  const { RE2JS } = await import("re2js");
  // To grep and Python `{,3}` is a repeat. RE2 would look for those very characters.
  const translated = source.replace(/\\.|\{,(\d+)\}/gs, (token, most) => (most ? `{0,${most}}` : token));
  try {
    const pattern = RE2JS.compile(translated, RE2JS.MULTILINE | (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0));
    return (text) => {
      const matcher = pattern.matcher(text);
      return matcher.find() ? matcher.start() : -1;
    };
  } catch (error) {
    const pattern = compileBacktracking(translated, ignoreCase);
    if (pattern) return (text) => text.search(pattern);
    const cause = messageOf(error).replace(/^error parsing regexp: |: `\(\?[mi]+\).*$/gs, "");
    throw new Error(`${quoted(source)} is not a valid regular expression: ${cause}`);
  }
}

/** Lookaround and backreferences need JavaScript's own engine, which is not linear. */
function compileBacktracking(source: string, ignoreCase: boolean): RegExp | undefined {
  // It would misread a POSIX class as a set of letters.
  if (!/\(\?<?[=!]|\\[1-9]/.test(source) || /\[:\w+:\]/.test(source)) return undefined;
  const [prefix = "", inlineFlags = ""] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  // The flag refuses escapes such as `\-`, and an emoji needs it only in a class or before a repeat.
  const unicode = /\\[pPux]\{|\[[^\]]*[\u{10000}-\u{10ffff}]|[\u{10000}-\u{10ffff}][?*+{]/u.test(source) ? "u" : "";
  const flags = [...new Set(`m${unicode}${inlineFlags}${ignoreCase ? "i" : ""}`)].join("");
  const forms: Record<string, string> = { "\\A": "(?<![^])", "\\z": "(?![^])", "\\Z": "(?![^])", "\\x{": "\\u{" };
  const body = source.slice(prefix.length).replace(/\\x\{|\\./gs, (token) => forms[token] ?? token);
  return unlessThrown(() => new RegExp(body, flags));
}

/** One limit for all the searches that are given to the result. */
export function timeLimitFor(source: string) {
  return timeLimit(`The regular expression ${quoted(source)}`);
}
