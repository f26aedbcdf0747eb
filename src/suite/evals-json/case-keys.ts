import { isJsonObject, objectOf } from "../../system/json-values.ts";
import { itemsOf, listNode, mappingNode, membersOf, nodeOf, type SourceNode } from "../syntax/source-node.ts";
import { type EvalsLocation, sourcePath } from "./input-files.ts";
import { PROMPT_NAMES } from "./listing.ts";
import { type LooseObject, looseObject } from "./loose-object.ts";

/** The keys of conversations and set-up, as in a YAML case. They keep their lines, and are checked as that case's. */
export function takeCaseKeys(entry: LooseObject, inputs: object, context: EvalsLocation): Map<string, SourceNode> {
  const keys = new Map<string, SourceNode>();
  const take = (key: string, translate = (node: SourceNode) => node, fits?: (node: SourceNode) => boolean) => {
    const node = entry.take([key], fits);
    if (node && node.value !== null) keys.set(key, translate(node));
  };
  const located = (node: SourceNode) =>
    mapMembers(node, (_, path) =>
      typeof path.value === "string" ? nodeOf(sourcePath(path.value, context), path.line) : path,
    );

  take("turns", (node) => (Array.isArray(node.value) ? listNode(itemsOf(node).map(messageOf), node.line) : node));
  take("budget", undefined, (node) => membersOf(node).some(([key]) => key === "max_seconds"));
  take("user");
  take("max_turns", undefined, () => keys.has("user"));
  take("check_files", located);
  take("network", (node) =>
    typeof node.value === "boolean" ? nodeOf(node.value ? "public" : "none", node.line) : node,
  );
  // Some only name the servers that a person should have.
  take("mcp", undefined, ({ value }) => isJsonObject(value));
  const withSources = (node: SourceNode) =>
    mapMembers(node, (key, part) => (key === "fixtures" ? located(part) : part));
  take("setup", (node) => merged(nodeOf(inputs, node.line), withSources(node)), isSetup);
  return keys;
}

/** Some describe the situation in words, or in fields of their own. */
function isSetup({ value }: SourceNode): boolean {
  const { commands, stubs, files, fixtures } = objectOf(value);
  return commands !== undefined || stubs !== undefined || isJsonObject(files) || isJsonObject(fixtures);
}

/** `{ "role": "user", "content": "…" }` is its text. One that holds more, such as its own checks, is left to be refused. */
function messageOf(turn: SourceNode): SourceNode {
  const fields = membersOf(turn).filter(([key, { value }]) => key !== "role" || value !== "user");
  return (fields.length === 1 && looseObject(turn).take(["content", "message", "user", ...PROMPT_NAMES])) || turn;
}

function mapMembers(node: SourceNode, change: (key: string, member: SourceNode) => SourceNode): SourceNode {
  if (!isJsonObject(node.value)) return node;
  return mappingNode(new Map(membersOf(node).map(([key, member]) => [key, change(key, member)])), node.line);
}

function merged(under: SourceNode, over: SourceNode): SourceNode {
  if (under !== over && Array.isArray(under.value) && Array.isArray(over.value))
    return listNode([...itemsOf(under), ...itemsOf(over)], over.line);
  if (!isJsonObject(over.value)) return over;
  const members = new Map(membersOf(under));
  for (const [key, member] of membersOf(over)) members.set(key, merged(members.get(key) ?? member, member));
  return mappingNode(members, over.line);
}
