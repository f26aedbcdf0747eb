import { dirname, join } from "node:path";
import type { Host } from "../model/host.ts";
import { LIMITS } from "../model/limits.ts";
import type { Settings } from "../model/settings.ts";
import { readText } from "../system/files.ts";
import { changedPaths, runGit } from "../system/git.ts";
import { ancestorsOf, displayPath, isWithin, realPath, statOf } from "../system/paths.ts";
import { configPaths } from "./config-file.ts";
import { isProjectRoot } from "./skill-folders.ts";
import { findSkills } from "./skills.ts";

/** A step upward, or a whole folder named by a dot. */
const LEAVES_ITS_FOLDER = /\.\.[/\\]|[\s"']\.\.[\s"',}]|"\.\/?"/;
const OF_A_SKILL = /(^|\/)(skill\.md|evals|plugin\.json)(\/|$)/i;

/**
 * Whether the working tree surely has the same skills, cases, config and workflows as `commit`, which the clone must have.
 * It parses no case and writes no file, so it is quick; where it is in doubt it says no.
 */
export async function isSuiteUntouched(settings: Settings, commit: string, host: Host): Promise<boolean> {
  const { root } = settings;
  // Git compares while the skills are being found.
  const [changed, { found }] = await Promise.all([
    changedPaths(root, commit, host),
    Promise.resolve(settings).then(findSkills),
  ]);
  const evalFiles = found.flatMap((skill) => skill.evalFiles);
  const folders = [
    ...settings.skillRoots.filter((each) => !isProjectRoot(each, settings.skillRoots)),
    ...Object.values(settings.evalFiles).flat(),
    ...found.map(({ skill }) => skill.dir),
    ...evalFiles.map((file) => dirname(dirname(file))).filter((folder) => folder !== root),
    join(root, "evals"),
  ];
  if (folders.some((folder) => folder === root || !isWithin(root, folder))) return false;
  const watched = new Set([...folders.map((folder) => displayPath(root, folder)), ...configPaths(root, host)]);
  const above = new Set([...watched].flatMap(ancestorsOf));
  const isWatched = (path: string) => ancestorsOf(path).some((part) => watched.has(part));

  if (changed.some((path) => isWatched(path) || above.has(path) || OF_A_SKILL.test(path))) return false;

  const tops = [...watched].filter((path) => !isWatched(dirname(path))).map((path) => `:(literal)${path}`);
  const [listing, mayReach] = await Promise.all([
    runGit(root, ["ls-files", "-z", "--stage", "--others", "--", ...tops], host),
    mayReachChanges(evalFiles, changed, root),
  ]);
  const present = listing.toString().split("\0").filter(Boolean);

  const isPlainTrackedFile = (row: string) => /^100\d{3} \w+ 0\t/.test(row);
  const isLinkAmongWatched = (row: string) => {
    const target = row.startsWith("120000 ") && realPath(join(root, row.slice(row.indexOf("\t") + 1)));
    return Boolean(target && isWithin(root, target) && isWatched(displayPath(root, target)));
  };
  if (!present.every((row) => isPlainTrackedFile(row) || isLinkAmongWatched(row))) return false;
  // Git lists nothing below a link, so a link on the way to a watched path could hide a change.
  return !mayReach && ![...above].some((path) => !watched.has(path) && isLink(join(root, path)));
}

/** Whether an eval file could name a fixture among the changed paths. */
async function mayReachChanges(evalFiles: string[], changed: string[], root: string): Promise<boolean> {
  const changedTops = [...new Set(changed.map((path) => path.split("/")[0] ?? path))];
  return evalFiles.some((file) => {
    const stats = statOf(file);
    if (!stats?.isFile() || stats.size > LIMITS.documentBytes) return true;
    const text = readText(file);
    const startsFromTop = file.endsWith(".json") || dirname(dirname(file)) === root;
    return LEAVES_ITS_FOLDER.test(text) || (startsFromTop && changedTops.some((top) => mayName(text, top)));
  });
}

function isLink(path: string): boolean {
  return (realPath(path) ?? path) !== path;
}

/** A name outside ASCII could be spelled with escapes. */
function mayName(text: string, name: string): boolean {
  return text.includes(name) || /[^ -~]/.test(name);
}
