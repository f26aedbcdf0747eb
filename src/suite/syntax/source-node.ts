import { isJsonObject } from "../../system/json-values.ts";

export type KeyPath = readonly (string | number)[];

/** A value of a YAML or JSON file, with where and how it was written. */
export interface SourceNode {
  value: unknown;
  /** From 1. For a member of a mapping, the line of its key. */
  line: number;
  /** The spelling of a number, a boolean or `null`, such as `1.10`. */
  written?: string;
  children?: Map<string | number, SourceNode>;
}

export function mappingNode(children: Map<string | number, SourceNode>, line: number): SourceNode {
  return { value: Object.fromEntries([...children].map(([key, child]) => [key, child.value])), line, children };
}

export function listNode(items: SourceNode[], line: number): SourceNode {
  return { value: items.map((item) => item.value), line, children: new Map(items.entries()) };
}

/** A node for a value that was made here, all of it on one line. */
export function nodeOf(value: unknown, line: number): SourceNode {
  const childOf = (member: unknown) => nodeOf(member, line);
  if (Array.isArray(value)) return listNode(value.map(childOf), line);
  if (!isJsonObject(value)) return { value, line };
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return mappingNode(new Map(members.map(([key, member]) => [key, childOf(member)])), line);
}

/** A mapping with these members first. Its own replace them. */
export function withDefaults(node: SourceNode, defaults: object): SourceNode {
  return mappingNode(new Map([...membersOf(nodeOf(defaults, node.line)), ...membersOf(node)]), node.line);
}

export function itemsOf(node: SourceNode | undefined): SourceNode[] {
  return Array.isArray(node?.value) ? [...(node.children?.values() ?? [])] : [];
}

export function membersOf(node: SourceNode | undefined): [string, SourceNode][] {
  if (!isJsonObject(node?.value)) return [];
  return [...(node.children ?? [])].map(([key, child]) => [String(key), child]);
}

export function nodeAt(node: SourceNode, path: KeyPath): SourceNode | undefined {
  return path.reduce<SourceNode | undefined>((parent, key) => parent?.children?.get(key), node);
}

/** The line of `path`, or of as much of it as exists. */
export function lineAt(node: SourceNode, path: KeyPath): number {
  return nodeAt(node, path)?.line ?? lineAt(node, path.slice(0, -1));
}

/** A copy in which each of `values`' nodes has its new value. */
export function withValues(node: SourceNode, values: ReadonlyMap<SourceNode, unknown>): SourceNode {
  if (values.has(node)) return { ...node, value: values.get(node) };
  if (!node.children || values.size === 0) return node;
  const children = new Map([...node.children].map(([key, child]) => [key, withValues(child, values)]));
  return Array.isArray(node.value) ? listNode([...children.values()], node.line) : mappingNode(children, node.line);
}
