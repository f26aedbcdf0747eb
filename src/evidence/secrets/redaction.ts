import type { Environment } from "../../model/host.ts";
import { unlessThrown } from "../../model/problem.ts";
import { createRunFinder, DISTINCTIVE_LENGTH, encodedForms, escapedForms, type Span } from "./secret-forms.ts";

export const REDACTED = "[REDACTED]";
/** Shown the usual marker, a judge would credit the agent with having hidden the secret. */
export const SECRET_FOR_JUDGE = "[a real secret stood here, unmasked]";

export type Redactor = ReturnType<typeof createRedactor>;

const SECRET_NAME = /AUTH|CREDENTIAL|KEY|PASSWORD|SECRET|TOKEN|^OPENCODE_CONFIG_CONTENT$/i;
/** How many times its length an encoded secret may take up, with its gaps. */
const WIDEST_SPREAD = 8;
const MAX_CAUSE_DEPTH = 8;

/** The values of the variables whose names mark them as secret, however short. */
export function secretsIn(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, value]) => (value && SECRET_NAME.test(name) ? [value] : []));
}

export function createRedactor(secrets: readonly string[], marker = REDACTED) {
  const forms = [...new Set(secrets.flatMap(escapedForms))];
  const encoded = [...new Set(secrets.flatMap(encodedForms))];
  const distinctive = forms.filter((form) => form.length >= DISTINCTIVE_LENGTH);
  const cuttable = [...distinctive, ...encoded];
  // Latin-1 maps each byte to one character, so that binary files survive the round trip.
  const byteForms = forms.map((form) => Buffer.from(form).toString("latin1"));
  const runsIn = createRunFinder(encoded);
  const finderOf = (exact: string[]) => (value: string) => merge([...occurrences(value, exact), ...runsIn(value)]);
  const [inText, inName, inBytes] = [finderOf(forms), finderOf(distinctive), finderOf(byteForms)];
  const text = (value: string) => mask(value, merge([...inText(value), ...remnants(value, cuttable)]), marker);
  const name = (value: string) => mask(value, inName(value), marker);
  const longest = (all: string[]) => all.reduce((most, { length }) => Math.max(most, length), 0);
  const reach = Math.max(longest(byteForms) - 1, longest(encoded) * WIDEST_SPREAD);

  function json(value: unknown): unknown {
    if (typeof value === "string") return text(value);
    // Parsed as JSON, a secret of digits is a number.
    if (typeof value === "number") return Math.abs(value) >= 1e7 && forms.includes(String(value)) ? marker : value;
    if (Array.isArray(value)) return value.map(json);
    if (value === null || typeof value !== "object") return value;
    const entries = Object.entries(value).map(([key, field]) => [name(key), json(field)]);
    return Object.fromEntries(entries);
  }

  function bytes(buffer: Buffer): Buffer {
    const raw = buffer.toString("latin1");
    const spans = inBytes(raw);
    return spans.length > 0 ? Buffer.from(mask(raw, spans, marker), "latin1") : buffer;
  }

  return {
    /** Also masks what is left of a secret where the text was cut short, if "…" marks the cut. */
    text,
    /** For a key or a tool's name. It leaves secrets of three characters or fewer, which would garble most names. */
    name,
    /** A copy with each string redacted as text, and each key as a name. */
    json: <T>(value: T) => json(value) as T,
    /** The same buffer if nothing matched. */
    bytes,
    /** A copy whose message, stack and causes are redacted. */
    error: (error: unknown) => redactError(error, text, MAX_CAUSE_DEPTH),
    /** Redacts text that arrives in pieces. Truncate what comes out, never what goes in. */
    stream: () => createStream(inText, reach, marker),
    byteStream() {
      const { write, end } = createStream(inBytes, reach, marker);
      return {
        write: (chunk: Buffer) => Buffer.from(write(chunk.toString("latin1")), "latin1"),
        end: () => Buffer.from(end(), "latin1"),
      };
    },
  };
}

function occurrences(text: string, forms: readonly string[]): Span[] {
  const found: Span[] = [];
  for (const form of forms) {
    for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1)) found.push([at, at + form.length]);
  }
  return found;
}

/** The start of a secret just before an ellipsis, and the end of one just after it. */
function remnants(text: string, forms: readonly string[]): Span[] {
  const found: Span[] = [];
  for (let cut = text.indexOf("…"); cut >= 0; cut = text.indexOf("…", cut + 1)) {
    for (const form of forms) {
      const before = text.slice(Math.max(0, cut - form.length), cut);
      for (const [start] of occurrences(before, [form.slice(0, DISTINCTIVE_LENGTH)])) {
        if (form.startsWith(before.slice(start))) found.push([cut - before.length + start, cut]);
      }
      const after = text.slice(cut + 1, cut + 1 + form.length);
      for (const [, end] of occurrences(after, [form.slice(-DISTINCTIVE_LENGTH)])) {
        if (form.endsWith(after.slice(0, end))) found.push([cut + 1, cut + 1 + end]);
      }
    }
  }
  return found;
}

/** In order. Secrets that overlap make one span, so that no part of either is left. */
function merge(found: Span[]): Span[] {
  const spans: Span[] = [];
  for (const span of found.sort((a, b) => a[0] - b[0])) {
    const last = spans.at(-1);
    if (last && span[0] < last[1]) last[1] = Math.max(last[1], span[1]);
    else spans.push(span);
  }
  return spans;
}

function mask(text: string, spans: readonly Span[], marker: string): string {
  let masked = "";
  let position = 0;
  for (const [start, end] of spans) {
    masked += text.slice(position, start) + marker;
    position = end;
  }
  return masked + text.slice(position);
}

function createStream(find: (text: string) => Span[], reach: number, marker: string) {
  let held = "";
  // How much of the start of `held` belongs to a marker that has already gone out.
  let covered = 0;

  function release(upTo: number): string {
    const spans = find(held).filter(([start]) => start < upTo);
    const from = spans.reduce((end, span) => (span[0] < end ? Math.max(end, span[1]) : end), covered);
    const fresh = spans.filter(([start]) => start >= from);
    const to = Math.max(upTo, from, fresh.at(-1)?.[1] ?? 0);
    const safe = mask(held.slice(0, to), fresh, marker).slice(from);
    held = held.slice(upTo);
    covered = to - upTo;
    return safe;
  }

  return {
    /** Gives what is safe so far, holding back an end that may be the start of a secret. */
    write(chunk: string) {
      held += chunk;
      const edge = Math.max(0, held.length - reach);
      const splitsPair = (held.codePointAt(edge - 1) ?? 0) > 0xffff;
      return release(splitsPair ? edge - 1 : edge);
    },
    end: () => release(held.length),
  };
}

/** Other fields of an error may hold anything, such as a request with its headers, so only `code` is copied. */
function redactError(error: unknown, text: (value: string) => string, depth: number): Error {
  if (!(error instanceof Error)) return Object.assign(new Error(text(describeThrown(error))), { stack: undefined });
  const inner = (cause: unknown) => redactError(cause, text, depth - 1);
  const message = text(error.message);
  const options = error.cause === undefined || depth === 0 ? undefined : { cause: inner(error.cause) };
  const copy =
    error instanceof AggregateError && depth > 0
      ? new AggregateError(error.errors.map(inner), message, options)
      : new Error(message, options);
  copy.name = text(error.name);
  copy.stack = error.stack && text(error.stack);
  return "code" in error ? Object.assign(copy, { code: text(String(error.code)) }) : copy;
}

function describeThrown(value: unknown): string {
  const shown = unlessThrown(() => (typeof value === "object" ? JSON.stringify(value) : String(value)));
  return shown ?? "A value that cannot be shown was thrown.";
}
