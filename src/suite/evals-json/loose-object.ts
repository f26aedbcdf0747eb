import { scalarIn } from "../../model/text.ts";
import { itemsOf, membersOf, type SourceNode } from "../syntax/source-node.ts";

/** What a file asks for and does not get. */
export type Unused = [what: string, line: number][];

type Fits = (field: SourceNode) => boolean;

export type LooseObject = ReturnType<typeof looseObject>;

/** A JSON object whose fields go by several names. Whatever is never taken can be listed afterwards. */
export function looseObject(node: SourceNode) {
  const members = new Map(membersOf(node).map(([key, child]) => [snakeCase(key), { key, child }]));
  /** The first of these fields that is present and fits. A null counts. */
  const take = (names: readonly string[], fits: Fits = () => true) => {
    for (const name of names) {
      const child = members.get(name)?.child;
      if (child && fits(child) && members.delete(name)) return child;
    }
    return undefined;
  };
  return {
    line: node.line,
    take,
    /** Each such field, with its name as written. */
    takeAll: (names: RegExp, fits?: Fits): [string, SourceNode][] =>
      [...members].flatMap(([name, { key, child }]) => (names.test(name) && take([name], fits) ? [[key, child]] : [])),
    /** The first of these fields that holds text, a number or a list of lines. */
    text: (names: readonly string[]) => textOf(take(names, (child) => textOf(child) !== undefined)),
    /** A field that says neither yes nor no stays, to be named as not honoured. */
    flag: (names: readonly string[]) => booleanOf(take(names, (child) => booleanOf(child) !== undefined)),
    noteRest(unused: Unused): void {
      for (const { key, child } of members.values()) {
        if (/^\p{L}/u.test(key) && !isEmpty(child)) unused.push([`\`${key}\``, child.line]);
      }
    },
  };
}

export function textOf(node: SourceNode | undefined): string | undefined {
  const value = typeof node?.value === "number" ? node.written : node?.value;
  const text = Array.isArray(value) && value.every((line) => typeof line === "string") ? value.join("\n") : value;
  return typeof text === "string" && text.trim() !== "" ? text : undefined;
}

export function isEmpty({ value, children }: SourceNode): boolean {
  return value === null || value === "" || children?.size === 0;
}

/** The items of a list, or the one value that stands in its place. */
export function listed(node: SourceNode | undefined): SourceNode[] {
  if (!node || isEmpty(node)) return [];
  return Array.isArray(node.value) ? itemsOf(node) : [node];
}

export function snakeCase(key: string): string {
  return key
    .replace(/(?<=[a-z])[A-Z]/g, "_$&")
    .replaceAll("-", "_")
    .toLowerCase();
}

export function booleanOf(node: SourceNode | undefined): boolean | undefined {
  const value = typeof node?.value === "string" ? scalarIn(node.value) : node?.value;
  return typeof value === "boolean" || value === 0 || value === 1 ? Boolean(value) : undefined;
}

/** Nothing in place of an empty mapping, so that a translated case holds only what was given. */
export function filled(entries: Map<string, string>): Record<string, string> | undefined {
  return entries.size > 0 ? Object.fromEntries(entries) : undefined;
}
