import { membersOf, type SourceNode } from "../source-node.ts";

/** Collects what a file asks for and does not get, each thing once. */
export class Unused {
  readonly lines = new Map<string, number>();

  note(what: string, line: number): void {
    if (!this.lines.has(what)) this.lines.set(what, line);
  }
}

/** A JSON object whose fields go by several names. Whatever is never taken can be listed afterwards. */
export interface LooseObject {
  line: number;
  /** The first of these fields that is present. A null counts. */
  take(names: readonly string[]): SourceNode | undefined;
  /** The first of these fields that holds text, a number or a list of lines. */
  text(names: readonly string[]): string | undefined;
  noteRest(unused: Unused): void;
}

export function looseObject(node: SourceNode): LooseObject {
  const members = new Map(membersOf(node).map(([key, child]) => [snakeCase(key), { key, child }]));
  const first = (names: readonly string[], fits: (child: SourceNode) => boolean) => {
    for (const name of names) {
      const child = members.get(name)?.child;
      if (child && fits(child) && members.delete(name)) return child;
    }
    return undefined;
  };
  return {
    line: node.line,
    take: (names) => first(names, () => true),
    text: (names) => textOf(first(names, (child) => textOf(child) !== undefined)),
    noteRest(unused) {
      for (const { key, child } of members.values()) {
        if (/^\p{L}/u.test(key) && !isEmpty(child)) unused.note(`\`${key}\``, child.line);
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

function snakeCase(key: string): string {
  return key
    .replace(/(?<=[a-z])[A-Z]/g, "_$&")
    .replaceAll("-", "_")
    .toLowerCase();
}
