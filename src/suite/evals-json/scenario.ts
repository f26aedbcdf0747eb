import { MAY_FAIL } from "../../model/case.ts";
import { listNode, mappingNode, membersOf, nodeOf, type SourceNode, withDefaults } from "../syntax/source-node.ts";
import { filled, isEmpty, listed, looseObject, textOf } from "./loose-object.ts";

/** The format's names for tools that cases know by others. */
const TOOLS = new Map([
  ["view", "read"],
  ["create", "write"],
  ["create_file", "write"],
  ["powershell", "bash"],
]);

const ABOUT_FILES = new Map<string, (path: string, value?: string) => string | undefined>([
  ["file_not_exists", (path) => `No file in the workdir matches ${path}.`],
  ["file_contains", (path, value) => value && `A file that matches ${path} contains the exact text: ${value}`],
  ["file_not_contains", (path, value) => value && `No file that matches ${path} contains the exact text: ${value}`],
]);

/** A scenario of an `eval.yaml`, as a case of an `evals.json`. What has no counterpart is listed under `cannot_run`. */
export function entryOfScenario(scenario: SourceNode): SourceNode {
  if (membersOf(scenario).length === 0) return scenario;
  const fields = new Map(membersOf(scenario));
  const lost: SourceNode[] = [];
  const replace = (key: string, change: (node: SourceNode) => Record<string, unknown>) => {
    const node = fields.get(key);
    if (!node || !fields.delete(key) || isEmpty(node)) return;
    for (const [name, value] of membersOf(nodeOf(change(node), node.line))) fields.set(name, value);
  };
  const tools = (node?: SourceNode) => listed(node).map(({ value }) => TOOLS.get(String(value)) ?? value);

  const assertions = listed(fields.get("assertions")).map((node) => assertionOf(node, lost));
  replace("reject_tools", (node) => {
    assertions.push(nodeOf({ type: "trajectory", forbidden_tools: tools(node) }, node.line));
    return {};
  });
  fields.set("assertions", listNode(assertions, scenario.line));
  replace("expect_tools", (node) => ({ required_tools: tools(node) }));
  replace("expect_activation", ({ value }) => ({ should_trigger: value }));
  replace("timeout", ({ value }) => ({ budget: { max_seconds: value } }));
  replace("setup", (node) => setupOf(node, lost));
  return mappingNode(fields.set("cannot_run", listNode(lost, scenario.line)), scenario.line);
}

function assertionOf(node: SourceNode, lost: SourceNode[]): SourceNode {
  const fields = looseObject(node);
  const [type = "", path, value] = ["type", "path", "value"].map((key) => fields.text([key]));
  const search = { in: "final", ignore_case: true };
  if (type === "file_exists" || type === "") return node;
  if (type === "exit_success")
    return nodeOf({ type: "regex", pattern: "\\S", text: "The agent answers", ...search }, node.line);
  if (/^output_(not_)?(contains|matches)$/.test(type)) return withDefaults(node, search);
  const sentence = path && ABOUT_FILES.get(type)?.(path, value);
  if (!sentence) lost.push(nodeOf(`This \`${type}\` assertion`, node.line));
  return sentence ? nodeOf(sentence, node.line) : node;
}

function setupOf(node: SourceNode, lost: SourceNode[]) {
  const setup = looseObject(node);
  const fixtures = new Map<string, string>(setup.flag(["copy_test_files"]) ? [[".", "."]] : []);
  const files = new Map<string, string>();
  for (const item of listed(setup.take(["files"]))) {
    const file = looseObject(item);
    const [path, source, content] = [file.text(["path"]), file.text(["source"]), file.take(["content"])];
    if (path && content && !content.children) files.set(path, content.written ?? String(content.value ?? ""));
    else if (path && source) fixtures.set(path, source);
    else lost.push(nodeOf("A file without a `path` and its `content` or `source`", item.line));
  }
  // The format lets a command fail, as the build of a broken project does. One that cannot start is still an error.
  const commands = listed(setup.take(["commands"])).map((each) =>
    textOf(each) === undefined ? each.value : `(\n${textOf(each)}\n)${MAY_FAIL}`,
  );
  const skills = setup.take(["additional_required_skills"])?.value;
  for (const [key, rest] of setup.takeAll(/^(?!cleanup)/))
    if (!isEmpty(rest)) lost.push(nodeOf(`\`setup.${key}\``, rest.line));
  if (membersOf(node).length === 0) lost.push(nodeOf("This `setup`", node.line));
  return {
    skills,
    setup: { fixtures: filled(fixtures), files: filled(files), commands: commands.length > 0 ? commands : undefined },
  };
}
