import querystring from "node:querystring";
import { unicodeEscape } from "../../model/text.ts";

// How a secret looks once a program has printed it.

export type Span = [start: number, end: number];

/** Shorter text occurs by chance, and gives nothing away. */
export const DISTINCTIVE_LENGTH = 4;
/** The encoding of fewer bytes occurs by chance. */
const LEAST_ENCODED_BYTES = 6;
/** So much of an encoded secret or of a token is redacted without the rest. */
const TELLING_LENGTH = 16;
const TOKEN = /^(?=.*\d)[\w-]{24,}$/;
/** What wrapping, a numbered listing or a hex dump puts between characters, also as JSON escapes it. */
const GAP = /(?:\n|\\{1,8}n) {0,8}\d{1,8}: |\\{1,8}[nrtx]|[ \t\r\n:]+/g;
/** Each form is at least `2 * SEED - 1` long, so it covers one of the seeds that a text is divided into. */
const SEED = 4;

/** A secret as it is, and as JSON, a URL or a shell escapes it; each also inside the JSON of a transcript. */
export function escapedForms(secret: string): string[] {
  if (secret === "") return [];
  // A key pasted with a line break after it is sent, and echoed, without one.
  const trimmed = secret.trim();
  const printed =
    trimmed.length < DISTINCTIVE_LENGTH ? [] : [trimmed, ...inJson(trimmed), ...inUrl(trimmed), ...inShell(trimmed)];
  return [secret, ...printed].flatMap((form) => [form, escaped(form), escaped(escaped(form))]);
}

function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** As JavaScript, Python, PHP and Go write it. */
function inJson(secret: string): string[] {
  const json = escaped(secret);
  const ascii = json.replace(/[^ -~]/g, unicodeEscape);
  return [
    json,
    ascii,
    json.replaceAll("/", "\\/"),
    ascii.replaceAll("/", "\\/"),
    json.replace(/[<>&]/g, unicodeEscape),
  ];
}

/** Encoders differ in what they leave alone, in how they write a space, and in the case of their digits. */
function inUrl(secret: string): string[] {
  const text = Buffer.from(secret).toString();
  const code = (sign: string) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`;
  const component = encodeURIComponent(text);
  const strict = component.replace(/[!'()*]/g, code);
  const inForm = [strict.replaceAll("%20", "+"), new URLSearchParams({ "": text }).toString().slice(1)];
  const lowered = [strict, ...inForm].map((form) => form.replace(/%../g, (digits) => digits.toLowerCase()));
  // An address holds its password encoded, and a client prints it decoded.
  const decoded = [querystring.unescape(text)].filter(({ length }) => length >= DISTINCTIVE_LENGTH);
  return [...decoded, component, encodeURI(text), strict, strict.replaceAll("%2F", "/"), ...inForm, ...lowered];
}

/** As `export -p`, `set -x`, Python's `shlex.quote` and `printf %q` show it. */
function inShell(secret: string): string[] {
  const quoted = ["'\\''", `'"'"'`].map((quote) => secret.replaceAll("'", quote));
  return [secret.replace(/["$`\\]/g, "\\$&"), ...quoted, secret.replace(/[ !"$&'()*,;<>?[\\\]^`{|}]/g, "\\$&")];
}

/** The forms that are also recognised when wrapped or cut: base64 at each alignment, hex, and a long token itself. */
export function encodedForms(secret: string): string[] {
  const bytes = Buffer.from(secret.trim());
  if (bytes.length < LEAST_ENCODED_BYTES) return [];
  const aligned = [0, 1, 2].flatMap((lead) =>
    (["base64", "base64url"] as const).map((alphabet) =>
      Buffer.concat([Buffer.alloc(lead), bytes])
        .toString(alphabet)
        // The characters at either end also depend on what stands next to the secret.
        .slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3)),
    ),
  );
  const hex = bytes.toString("hex");
  return [...aligned, hex, hex.toUpperCase(), ...(TOKEN.test(secret.trim()) ? [secret.trim()] : [])];
}

/** Gives a function that finds each form, or a telling part of it, whatever gaps it is printed with. */
export function createRunFinder(forms: readonly string[]): (text: string) => Span[] {
  const seeds = new Map<number, { form: string; offset: number }[]>();
  for (const form of forms) {
    for (let offset = 0; offset + SEED <= form.length; offset++) {
      const seed = seedAt(form, offset);
      if (!seeds.has(seed)) seeds.set(seed, []);
      seeds.get(seed)?.push({ form, offset });
    }
  }
  return (text) => {
    if (forms.length === 0 || text.length < 2 * SEED - 1) return [];
    const dense = text.replace(GAP, "");
    const runs: Span[] = [];
    let covered = 0;
    for (let at = 0; at + SEED <= dense.length; at += SEED) {
      if (at + SEED <= covered) continue;
      for (const { form, offset } of seeds.get(seedAt(dense, at)) ?? []) {
        let [back, ahead] = [0, 0];
        while (back < offset && dense[at - back - 1] === form[offset - back - 1]) back++;
        while (offset + ahead < form.length && dense[at + ahead] === form[offset + ahead]) ahead++;
        if (back + ahead < Math.min(form.length, TELLING_LENGTH)) continue;
        runs.push([at - back, at + ahead]);
        covered = Math.max(covered, at + ahead);
      }
    }
    return runs.length > 0 ? withGaps(runs, text) : runs;
  };
}

function seedAt(text: string, at: number): number {
  let seed = 0;
  for (let index = at; index < at + SEED; index++) seed = (seed << 7) | (text.charCodeAt(index) & 0x7f);
  return seed;
}

/** Spans of the text without its gaps, as spans of the text. */
function withGaps(runs: Span[], text: string): Span[] {
  const edges = runs.flatMap(([start, end]) => [start, end - 1]).sort((a, b) => a - b);
  const places = new Map<number, number>();
  const gaps = text.matchAll(GAP);
  let [gap, skipped] = [gaps.next().value, 0];
  for (const edge of edges) {
    for (; gap && gap.index <= edge + skipped; gap = gaps.next().value) skipped += gap[0].length;
    places.set(edge, edge + skipped);
  }
  return runs.map(([start, end]) => [places.get(start) ?? start, (places.get(end - 1) ?? end) + 1]);
}
