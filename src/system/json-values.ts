import { unlessThrown } from "../model/problem.ts";

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Nothing if the text is not JSON. */
export function tryParseJson(text: string): unknown {
  return unlessThrown(() => JSON.parse(text));
}

/** Each string and number in a JSON value, as text and in order. Keys are not among them. */
export function textsIn(value: unknown): string[] {
  const texts: string[] = [];
  // A stack, because untrusted JSON can nest deeper than calls can.
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next === "string" || typeof next === "number") texts.push(String(next));
    else if (typeof next === "object" && next !== null) {
      for (const member of Object.values(next).reverse()) pending.push(member);
    }
  }
  return texts;
}

// For JSON of unknown shape: what is not as expected reads as empty.

export function objectOf(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isJsonObject) : [];
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : textsIn(value).join("\n");
}

/** The first of these fields that holds text. */
export function firstText(object: JsonObject, ...fields: string[]): string | undefined {
  return fields.map((field) => object[field]).find((value) => typeof value === "string");
}

/** A copy with each text replaced. */
export function mapTexts<T>(value: T, replace: (text: string, key: string) => string, key = ""): T {
  if (typeof value === "string") return replace(value, key) as T;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, replace, key)) as T;
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapTexts(item, replace, name)])) as T;
}

/** Each text that stands under a key which matches, at any depth. */
export function textsUnder(value: unknown, key: RegExp): string[] {
  const texts: string[] = [];
  mapTexts(value, (text, name) => {
    if (key.test(name)) texts.push(text);
    return text;
  });
  return texts;
}
