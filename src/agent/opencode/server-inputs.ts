import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { isAbsolute, join, posix, resolve } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { SCRIPT } from "../../evidence/inputs/program-references.ts";
import { fixtureFiles, visibleSkillFiles } from "../../evidence/inputs/visible-files.ts";
import type { AgentRequest, SetupSource } from "../../model/agent.ts";
import type { Case, Fixture } from "../../model/case.ts";
import type { Environment } from "../../model/host.ts";
import { isWithin, readText, statOf } from "../../system/files.ts";
import { mapTexts, textsUnder } from "../../system/json-values.ts";
import { FaultError } from "../fault.ts";
import { inConfigRoot, type Layer, REFERENCE, readLayers, referencedFile } from "./config-files.ts";
import { type ConfigObject, objectAt, pluginsOf } from "./config-object.ts";

/** Any other key of a case's `opencode` is taken to bring code. */
const PLAIN_KEYS = ["permission", "instructions", "agent", "tools", "compaction", "default_agent", "small_model"];
/** OpenCode starts their programs in the workdir, where a fixture can stand in for a script or a package. */
const PROGRAM_KEYS = ["mcp", "lsp", "formatter"];
/** The server runs Git in the workdir, and Git's config can name programs. */
const SETUP_NAMES = [".opencode", "opencode.json", "opencode.jsonc", ".git"];
const SKILLS_BESIDE_WORKDIR = /\.\.[/"',\s]+skills\b/;

/** The paths need not exist. */
export function namedBySetup(source: SetupSource, env: Environment) {
  const { configRoot, opencode } = source;
  const { provider = null, ...rest } = opencode.config;
  const own = { dir: configRoot, config: { ...rest, env: source.env } };
  const layers = [...readLayers(source, env), { dir: configRoot, config: { provider } }, own];
  const valuesOf = ({ dir, config }: Layer) =>
    textsUnder(config, /^/)
      .flatMap((text) => [...text.matchAll(REFERENCE)])
      .flatMap(([, kind, name = ""]) => (kind === "file" ? [referencedFile(name, dir, source, env)] : []));
  const fill = (text: string) => text.replace(REFERENCE, (_, kind, name) => (kind === "env" && env[name]) || "");
  // Rules of permission and the shell's variables hold paths too, but the server does not open them.
  const opened = layers.map(({ config }) => ({ ...config, permission: null, env: null }));
  const plugins = pluginsOf(mapTexts(opencode.config, fill), configRoot).map((entry) => String([entry].flat()[0]));
  const commands = textsUnder(opencode.config, /^command$/).flatMap(wordsOf);
  const programs = [
    ...plugins.map(withoutScheme).filter(isAbsolute),
    ...pathsInto(source.root, textsUnder(opened, /^/).map(fill)),
    ...commands
      .map((word) => resolve(configRoot, word))
      .filter((path) => isWithin(configRoot, path) && statOf(path)?.isFile()),
  ];
  return {
    /** Files that are read into the config. */
    values: layers.flatMap(valuesOf),
    /** Those of them that cannot be a provider's key. */
    plainValues: valuesOf(own),
    programs: programs.map((path) => inConfigRoot(source, path)),
    /** Relative words of commands, which name a file of the project only if there is one. */
    commands: commands.map((word) => resolve(configRoot, word)),
  };
}

/** Whether the case decides, in whole or part, what code its server runs. */
export function bringsServerCode({ runner, opencode, fixtures, scripts }: Case, source: SetupSource): boolean {
  if (runner.name !== "opencode") return false;
  const shared = source.opencode.config;
  const hasOwnCode = Object.entries(opencode).some(([key, value]) => value !== false && !PLAIN_KEYS.includes(key));
  const fillsWorkdir = fixtures.length > 0 || scripts?.commands !== undefined;
  return hasOwnCode || fixtures.some(holdsSetup) || (fillsWorkdir && startsPrograms(shared));
}

/** What a case's code reaches besides its fixtures: the repository by absolute paths, and the scripts of its skills. */
export function namedByCase(testCase: Case, source: SetupSource): string[] {
  const shared = source.opencode.config;
  if (!bringsServerCode(testCase, source) && !startsPrograms(shared)) return [];
  const code = fixtureFiles(testCase.fixtures).filter(
    ({ path }) => SCRIPT.test(path) || /opencode\.jsonc?$/.test(path),
  );
  const own = [
    ...textsUnder({ ...testCase.opencode, permission: null }, /^/),
    ...code.map((file: { from?: string; content?: string }) => file.content ?? readFileSync(file.from ?? "", "utf8")),
  ];
  const reachesSkills = [...own, ...textsUnder(shared, /^command$/)].some((text) => SKILLS_BESIDE_WORKDIR.test(text));
  const scripts = (reachesSkills ? testCase.skillsLoaded : [])
    .flatMap((skill) => visibleSkillFiles(skill))
    .flatMap(({ path, from }) => (SCRIPT.test(path) ? [from] : []));
  return [...pathsInto(source.root, own).map((path) => inConfigRoot(source, path)), ...scripts];
}

function startsPrograms(config: ConfigObject): boolean {
  const parts = PROGRAM_KEYS.flatMap((key) => (config[key] === true ? [{}] : Object.values(objectAt(config, key))));
  return parts.map((part) => objectAt(part)).some(({ type, enabled }) => type !== "remote" && enabled !== false);
}

function holdsSetup({ to, from }: Fixture): boolean {
  const [first = "."] = posix.normalize(to).toLowerCase().split("/");
  if (first !== ".") return SETUP_NAMES.includes(first);
  return from !== undefined && SETUP_NAMES.some((name) => statOf(join(from, name)));
}

/** Each path that starts with `root`. Of a pattern, its folder. */
function pathsInto(root: string, texts: string[]): string[] {
  return texts
    .flatMap((text) => (text.startsWith("file:") ? withoutScheme(text) : text).split(root).slice(1))
    .flatMap((rest) => [rest.split(/["'`\n]/, 1), rest.split(/["'`\s:;,)}]/, 1)].flat())
    .filter((rest) => rest === "" || rest.startsWith("/"))
    .map((rest) => resolve(root + rest.replace(/[^/]*\*.*/, "")));
}

function withoutScheme(name: string): string {
  return name.startsWith("file:") ? unescapeUrl(name.replace(/^file:(\/\/)?/, "")) : name;
}

function wordsOf(text: string): string[] {
  return [text, ...text.split(/[\s"'=;]+/)].filter((word) => /\w/.test(word));
}

/** The lines that `git init`, `clone`, `remote` and `push -u` write, and a few more that name no program or folder. */
const PLAIN_GIT_LINE =
  /^\s*(\[\w+( "[^"\\]*")?\]|(repositoryformatversion|objectformat|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|name|email|defaultbranch|gpgsign|url|pushurl|fetch|remote|merge|rebase|default|auto)\s*=.*)?\s*$/i;

/**
 * On its first look at a directory, OpenCode imports the plugins there, whatever it is told, and runs Git. It does so
 * outside the sandbox, so set-up commands may leave it nothing to run, unless the case brings server code anyway.
 */
export function checkSetUpWorkdir({ scripts, fixtures }: AgentRequest, work: string): void {
  if (!scripts?.commands || fixtures.some(holdsSetup)) return;
  const refusal = (what: string, fix: string) =>
    new FaultError("configuration", `\`setup.commands\` left ${what}, which OpenCode would act on unconfined. ${fix}`);
  const kindOf = (path: string) => lstatSync(join(work, path), { throwIfNoEntry: false });
  const made = SETUP_NAMES.find((name) => kindOf(name) && !(name === ".git" && kindOf(name)?.isDirectory()));
  if (made) throw refusal(`\`${made}\``, "Give it as a fixture.");
  if (!kindOf(".git")) return;

  const odd = readdirSync(join(work, ".git"), { withFileTypes: true }).find(
    (entry) => entry.name === "commondir" || !(entry.isFile() || entry.isDirectory()),
  );
  if (odd) throw refusal(`\`.git/${odd.name}\``, "Make a plain repository.");
  const lines = kindOf(".git/config")?.isFile() ? readText(join(work, ".git/config")).split(/\r?\n|\r/) : [];
  const line = lines.find((line) => !PLAIN_GIT_LINE.test(line));
  if (line) throw refusal(`\`${line.trim().slice(0, 80)}\` in .git/config`, "Set it with `git config --global`.");
}
