import { posix } from "node:path";
import { isWithin } from "../../system/files.ts";
import type { ToolUse } from "./events.ts";
import type { TranscriptEntry } from "./read.ts";

const LOOKING = /^(cat|bat|head|tail|less|more|nl|[ef]?grep|rg|ag|sed|awk|sort|uniq|cut|tr|wc|ls|find|xargs|jq)$/;
/** No separator counts within quotes, a here-document, a comment, an escape or a redirection. */
const SIMPLE_COMMAND =
  /(?:"(?:\\.|[^"\\])*"|'[^']*'|(?<!<)<<-? *["'\\]?([A-Za-z_]\w*).*?(?:\n\t*\1\b|$)|(?<!\S)#[^\n]*|\\.|>&|&>|[^;&|\n])+/gs;
const WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\S)+/g;
/** Skills are staged beside the workdir. */
const STAGED_SKILL = /^(?!.*\/work\/)(\.\.|\/.*)\/skills(\/|$)/;
const READ_CHARACTERS = 20_000;

/** The commands of a shell line, each as its words. `looks`: it only reads or searches. */
export function simpleCommands(line: string): { text: string; words: string[]; looks: boolean }[] {
  const start = line.slice(0, READ_CHARACTERS).replace(/[\d&]?>(&\d| ?\/dev\/null)|\\\n/g, "");
  return (start.match(SIMPLE_COMMAND) ?? []).flatMap((text) => {
    const words = text.match(WORD) ?? [];
    const reads = /^(find|xargs)$/.test(words[0] ?? "") ? runsOnlyLooks(words) : LOOKING.test(words[0] ?? "");
    const writes = words.some((word) => /^(>|<<(?!<))/.test(word) || (word === "-delete" && words[0] === "find"));
    const looks = !writes && (reads || /^\s*git (grep|log|show|diff)\b/.test(text));
    return words.length > 0 ? [{ text, words, looks }] : [];
  });
}

/** `xargs` and `find` do what the command or the script that they are given does. */
function runsOnlyLooks(words: string[]): boolean {
  const given = words.slice(words.findLastIndex((word) => /^(xargs|-exec(dir)?)$/.test(word)) + 1);
  const script = /\b(?:ba)?sh -c (["'])(.*)\1/s.exec(given.join(" "))?.[2];
  if (script) return simpleCommands(script).every(({ text, looks }) => looks || /^\s*echo\b[^>]*$/.test(text));
  return given.some((word) => LOOKING.test(word));
}

/** A shell line with spaces in place of some of its commands. */
export function blankCommands(line: string, isLeftOut: (command: string) => boolean): string {
  return line.replace(SIMPLE_COMMAND, (command) => (isLeftOut(command) ? " ".repeat(command.length) : command));
}

/** Give it each entry in turn. It says which load a skill, or only read or search its files. */
export function createSkillTextTest(): (entry: TranscriptEntry) => boolean {
  const folders = new Set<string>();
  const isInSkill = (path: string) =>
    path.endsWith("/SKILL.md") || STAGED_SKILL.test(path) || [...folders].some((folder) => isWithin(folder, path));

  function pathsOf({ role, subject = "", input, tool }: ToolUse): string[] {
    if (role === "read") return [posix.normalize(subject)];
    if (role !== "shell") return /^grep$/i.test(tool) ? [posix.normalize(String(input.path))] : [];
    let folder = String(input.workdir ?? ".");
    const placeOf = (word: string) => {
      const path = word.replace(/["']/g, "");
      return posix.join(path.startsWith("/") ? "/" : folder, path);
    };
    const paths = [];
    for (const { words, looks } of simpleCommands(subject)) {
      const [program, ...rest] = words;
      const operands = rest.filter((word) => !word.startsWith("-"));
      if (program === "cd") folder = placeOf(operands[0] ?? "/");
      else if (program === "echo" && /^["'\s=-]*$/.test(rest.join(""))) continue;
      else if (!looks) return [];
      // The first operand of these is a pattern or a program.
      const files = program === "cd" ? [] : operands.slice(/grep|^(rg|ag|sed|awk|jq)$/.test(program ?? "") ? 1 : 0);
      paths.push(...files.filter((word) => /[/.*]/.test(word) && !/^["'][^/]*["']$/.test(word)).map(placeOf));
    }
    return paths;
  }

  return (entry) => {
    if (!("call" in entry) || (entry.type === "tool_result" && entry.failed)) return false;
    if (entry.type === "tool_result" && entry.skillDir !== undefined) folders.add(entry.skillDir);
    if (entry.call.role === "skill") return entry.type === "tool_result";
    const paths = pathsOf(entry.call);
    return paths.length > 0 && paths.every(isInSkill);
  };
}

const PRINTING = /^(\/\S*\/)?(cat|bat|head|tail|less|more|nl|sed|awk)$/;
const SKILL_FILE = /(?:^|\/)skills\/(?:.*\/)?([^/]+)\/SKILL\.md$/;
/** A tool may put a number before each line. */
const NAME_LINE = /---\s+(?:.*\n){0,20}?[\d \t:|→]*?(?<![ \t]{2})name:[ \t]*["']?([\w.-]+)/g;

/** The skills whose instructions this entry shows to the agent: by its skill tool, or by opening their SKILL.md. */
export function skillsLoadedBy(entry: TranscriptEntry): string[] {
  if (entry.type !== "tool_result" || entry.failed) return [];
  const { role, subject = "", input } = entry.call;
  if (role === "skill") return [subject];
  const paths =
    role === "read" ? [subject] : role === "shell" ? printedPaths(subject, String(input.workdir ?? ".")) : [];
  const folders = paths.flatMap((path) => SKILL_FILE.exec(path)?.[1] ?? []);
  if (folders.length === 0 || /^\S+: .*SKILL\.md.*: No such file/.test(entry.text.slice(0, 1000))) return [];
  // A skill goes by the name in its front matter, and a path may be a pattern.
  const named = [...entry.text.slice(0, READ_CHARACTERS).matchAll(NAME_LINE)].flatMap(([, name]) => name ?? []);
  return [...new Set([...folders.filter((folder) => !/[*?$]/.test(folder)), ...named])];
}

function printedPaths(line: string, start: string): string[] {
  let folder = start;
  return simpleCommands(line).flatMap(({ words: [program = "", ...rest] }) => {
    const paths = rest
      .map((word) => word.replace(/["']/g, ""))
      .map((path) => posix.join(/^[/~$]/.test(path) ? "/" : folder, path));
    if (program === "cd") folder = paths[0] ?? "/";
    return PRINTING.test(program) && !rest.some((word) => /^(>|<<|-i)/.test(word)) ? paths : [];
  });
}
