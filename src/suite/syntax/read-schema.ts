import * as z from "zod";
import type { Problem } from "../../model/problem.ts";
import { scalarIn, switchIn } from "../../model/text.ts";
import { isJsonObject } from "../../system/json-values.ts";
import { nearestKey, suggestKey } from "../../system/nearest-key.ts";
import { type KeyPath, lineAt, mappingNode, membersOf, nodeAt, type SourceNode, withValues } from "./source-node.ts";

interface FieldIssue {
  path: KeyPath;
  message: string;
  fix?: string;
  /** The type that was wanted, if the value is of another. */
  expected?: string;
}

type Parsed<T> = { data: T } | { issues: FieldIssue[] };

interface Reading<T> {
  /** Left out if there are problems. */
  data?: T;
  problems: Problem[];
  /** Each number whose spelling matters, such as `1.10` where text is wanted. */
  respelled: [SourceNode, unknown][];
}

/**
 * Parses a node. A scalar that the parser rejects gets its other reading, as people mean it:
 * `1.10` as text, `"5"` as a number, `no` as false.
 */
export function readNode<T>(node: SourceNode, file: string, parse: (value: unknown) => Parsed<T>): Reading<T> {
  const first = parse(node.value);
  if ("data" in first) return { data: first.data, problems: [], respelled: [] };

  const others = new Map<SourceNode, unknown>();
  const firstIssues = new Map<SourceNode | undefined, FieldIssue>();
  for (const issue of first.issues) {
    const scalar = nodeAt(node, issue.path);
    const other = scalar && otherReading(scalar, issue);
    if (!scalar || other === undefined) continue;
    others.set(scalar, other);
    firstIssues.set(scalar, issue);
  }
  const second = others.size > 0 ? parse(withValues(node, others).value) : first;
  if ("data" in second) {
    const respelled = [...others].filter(([{ written, value }]) => written !== undefined && written !== String(value));
    return { data: second.data, problems: [], respelled };
  }
  const problems = second.issues.map((issue) => {
    const original = firstIssues.get(nodeAt(node, issue.path));
    // `"0"` where a number above 0 is wanted is told by its value, not by its quotes.
    const { message, fix } = !original || (original.expected && !issue.expected) ? issue : original;
    return { file, line: lineAt(node, issue.path), message, ...(fix && { fix }) };
  });
  return { problems, respelled: [] };
}

/** Reads a mapping by its schema. A key left empty counts as absent. */
export function readFields<T>(node: SourceNode, file: string, schema: z.ZodType<T>): Reading<T> {
  return readNode<T>(withoutEmptyKeys(node, schema), file, (value) => {
    const result = schema.safeParse(value, { error: expectationOf, reportInput: true });
    return result.success ? { data: result.data } : { issues: result.error.issues.map(describeIssue) };
  });
}

/** Keys that the schema lacks, at every level. A near miss or a misplaced key is a problem, any other a warning. */
export function unknownKeys(node: SourceNode, file: string, schema: z.ZodType, ignored: string[] = []) {
  const found = { problems: [] as Problem[], warnings: [] as Problem[] };
  const visit = (mapping: SourceNode, level: unknown) => {
    const shape = shapeOf(level);
    for (const [key, child] of membersOf(mapping)) {
      if (!shape) {
        if (level instanceof z.ZodRecord) visit(child, level.valueType);
      } else if (Object.hasOwn(shape, key)) {
        visit(child, unwrapped(shape[key]));
      } else if (!/^([_.$]|x-)/.test(key) && !ignored.includes(key)) {
        const { fix, slip } = adviceOn(key, shape);
        found[slip ? "problems" : "warnings"].push({ file, line: child.line, message: `Unknown key \`${key}\`.`, fix });
      }
    }
  };
  visit(node, schema);
  return found;
}

type Shape = Record<string, z.ZodType>;

function adviceOn(key: string, shape: Shape): { fix: string; slip: boolean } {
  const known = Object.keys(shape);
  const parent = known.find((name) => Object.hasOwn(shapeOf(shape[name]) ?? {}, key));
  if (parent) return { fix: `Put it under \`${parent}\`.`, slip: true };
  if (nearestKey(key, known)?.nearMiss) return { fix: suggestKey(key, known), slip: true };
  return { fix: "It has no effect; remove it, or start its name with `x-`.", slip: false };
}

export function unwrapped(schema: unknown): unknown {
  return schema instanceof z.ZodOptional ? schema.unwrap() : schema;
}

export function shapeOf(schema: unknown): Shape | undefined {
  const inner = unwrapped(schema);
  return inner instanceof z.ZodObject ? inner.shape : undefined;
}

function withoutEmptyKeys(node: SourceNode, schema: z.ZodType | undefined): SourceNode {
  const shape = shapeOf(schema);
  if (!shape || !isJsonObject(node.value)) return node;
  const members = membersOf(node).filter(([, child]) => child.value !== null);
  return mappingNode(new Map(members.map(([key, child]) => [key, withoutEmptyKeys(child, shape[key])])), node.line);
}

function otherReading({ value, written }: SourceNode, { expected }: FieldIssue): unknown {
  const text = typeof value === "string" ? value : written;
  if (expected === "boolean") return text === undefined ? undefined : switchIn(text);
  return typeof value === "string" ? scalarIn(value) : written;
}

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a mapping of keys to values",
  record: "a mapping of keys to values",
};

/** Completes "… must be". A schema's own `error` is worded the same way. */
function expectationOf(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return TYPE_NAMES[issue.expected];
    case "invalid_value":
      return issue.values.map((value) => `\`${String(value)}\``).join(" or ");
    case "too_small":
      if (issue.origin === "string" || issue.origin === "array") return "filled in";
      return `${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
    case "too_big":
      return `at most ${issue.maximum}${issue.origin === "string" ? " characters long" : ""}`;
    case "invalid_key":
      return issue.issues[0]?.message;
    default:
      return "of another form";
  }
}

function describeIssue(issue: z.core.$ZodIssue): FieldIssue {
  const path = issue.path.filter((key) => typeof key !== "symbol");
  const name = path.length > 0 ? `\`${path.join(".")}\`` : "The content";
  if (issue.input === undefined) return { path, message: `${name} is missing.`, fix: "Add it." };
  // The file may be a link to anything, so the whole of it is never quoted.
  const found = path.length === 0 && typeof issue.input === "string" ? "plain text" : shown(issue.input);
  return {
    path,
    message: `${name} is ${found}.`,
    fix: `It must be ${issue.message}.`,
    expected: issue.code === "invalid_type" ? issue.expected : undefined,
  };
}

function shown(value: unknown): string {
  if (value === null || value === "" || (Array.isArray(value) && value.length === 0)) return "empty";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a mapping";
  return typeof value === "string" ? JSON.stringify(value.slice(0, 80)) : String(value);
}
