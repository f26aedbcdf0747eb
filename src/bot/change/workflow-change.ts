import { join, posix } from "node:path";
import { parseDocument } from "yaml";
import { canonicalDigest } from "../../evidence/digest.ts";
import { namesIn } from "../../suite/skills/folders.ts";
import { readTextIfAny } from "../../system/files.ts";

export const WORKFLOWS = ".github/workflows";
const LOCAL_USE = /^[\s-]*uses:\s*["']?\.\/([^\s"'#]*)/gm;
const OUR_NAME = /eval-harness/i;
/** Inputs that change no attempt and no grade. Any other may. */
const IDLE_INPUT =
  /^(command|all-changed|concurrency|budget-usd|reuse|explain|strict|fail-on-regression|existing-failures|gate-changes|own-decisions|comment|report|retention-days|shards?|token|.*-api-key)$/;
const CREDENTIAL = /(KEY|TOKEN|SECRET)$/i;
/** A step that hands values to later steps, or installs an agent. */
const SETS_UP = /GITHUB_(ENV|OUTPUT|PATH)|opencode|claude|codex|eval-harness/i;

export interface WorkflowChange {
  /** `installed`: the base does not run the Action yet. `edited`: the workflow may now set another model or setting. */
  kind: "none" | "edited" | "installed";
  /** The model that the base's workflow spells out, where it was edited. Null if the edit adds one. */
  baseModel?: string | null;
  /** The same for its agent. */
  baseRunner?: string | null;
}

export function workflowChange(baseDir: string, headDir: string, file?: string): WorkflowChange {
  const after = readWorkflow(headDir, file && [file]);
  if (!after.text) return { kind: "none" };
  const remaining = ourWorkflows(headDir);
  const vacated = ourWorkflows(baseDir).filter((name) => !remaining.includes(name));
  const hasMoved = file && vacated.length > 0 && !OUR_NAME.test(readWorkflow(baseDir, [file]).text);
  const before = readWorkflow(baseDir, hasMoved ? vacated : file && [file]);
  const isNamed = OUR_NAME.test(after.text);
  if (!before.text || (isNamed && !OUR_NAME.test(before.text))) return { kind: "installed" };
  // A copy of the Action under another name could be any step.
  const [was = [], now = []] = [before, after].map(({ texts }) => texts.flatMap((text) => settingsIn(text, isNamed)));
  const digestOf = (settings: Setting[]) => [...new Set(settings.map(canonicalDigest))].sort().join();
  if (digestOf(was) === digestOf(now)) return { kind: "none" };
  const baseModel = valueOnBase(["model", "env EVAL_MODEL"], was, now);
  return { kind: "edited", baseModel, baseRunner: valueOnBase(["env EVAL_RUNNER", "runner"], was, now) };
}

/** Of the `names` for one setting, the first beats the others. */
function valueOnBase(names: string[], was: Setting[], now: Setting[]): string | null | undefined {
  const used = (settings: Setting[]) => names.find((wanted) => settings.some(([name]) => name === wanted));
  const [value, other] = new Set(was.flatMap(([name, given]) => (name === used(was) ? String(given) : [])));
  if (value === undefined) return used(now) ? null : undefined;
  return other === undefined && !value.includes("${{") ? value : undefined;
}

/** All workflows, and the repository's own actions that this one calls. */
export function workflowFiles(root: string, file?: string): string[] {
  return [WORKFLOWS, ...readWorkflow(root, file && [file]).files];
}

function ourWorkflows(root: string): string[] {
  return namesIn(join(root, WORKFLOWS)).filter((name) => OUR_NAME.test(readTextIfAny(join(root, WORKFLOWS, name))));
}

/** Where the runner does not name the workflow, all those that mention the Action. */
function readWorkflow(root: string, names: string[] | "" | undefined) {
  const files = new Set((names || ourWorkflows(root)).map((name) => `${WORKFLOWS}/${name}`));
  const texts: string[] = [];
  for (const path of files) {
    const text = readTextIfAny(join(root, path));
    texts.push(text);
    for (const [, used = ""] of text.matchAll(LOCAL_USE)) {
      if (used.split("/").includes("..")) continue;
      const called = /\.ya?ml$/.test(used)
        ? [used]
        : ["action.yml", "action.yaml"].map((name) => posix.join(used, name));
      for (const each of called) files.add(each);
    }
  }
  return { files: [...files], texts, text: texts.join("").replace(/^\s*#.*/gm, "") };
}

type Setting = [name: string, value: unknown];

/** What a workflow or an action gives to this Action, by any way. Its triggers, names and other steps are not among it. */
function settingsIn(text: string, isNamed: boolean): Setting[] {
  const document = parseDocument(text);
  if (document.errors.length > 0) return [["text", text]];
  const entriesOf = (value: unknown): Setting[] => (value && typeof value === "object" ? Object.entries(value) : []);
  const fieldsOf = (value: unknown) => Object.fromEntries(entriesOf(value));
  const inputsOf = (value: unknown) => entriesOf(value).filter(([name]) => !IDLE_INPUT.test(name));
  const visit = (value: unknown): Setting[] => {
    const node = fieldsOf(value);
    const [uses = "", run = ""] = [node.uses, node.run].map((each) => String(each ?? ""));
    const isOurs =
      uses !== "" && (!isNamed || OUR_NAME.test(uses) || uses.startsWith("./") || uses.includes(WORKFLOWS));
    const inner = [node.jobs, node.steps, node.runs && [node.runs]]
      .flatMap(entriesOf)
      .flatMap(([, each]) => visit(each));
    const own: Setting[] = [...inner, ...(SETS_UP.test(run) ? [["run", run] as Setting] : [])];
    // The place and version of a called workflow decide its inputs. Those of this Action decide none.
    if (isOurs) own.push(["uses", uses.includes(WORKFLOWS) ? uses : ""], ...inputsOf(node.with));
    if (own.length === 0) return [];
    const declared = [node, fieldsOf(node.on).workflow_call].flatMap((each) => inputsOf(fieldsOf(each).inputs));
    const around = [
      ...inputsOf(fieldsOf(node.strategy).matrix),
      ...declared,
      ...(node.container ? [["container", node.container] as Setting] : []),
    ];
    const env = entriesOf(node.env).flatMap(([name, given]): Setting[] =>
      CREDENTIAL.test(name) ? [] : [[`env ${name}`, given]],
    );
    return [...own, ...env, ...around.map((setting): Setting => ["around", setting])];
  };
  return visit(document.toJS());
}
