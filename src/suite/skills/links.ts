import { dirname, join, posix, relative, resolve, sep } from "node:path";
import { unescape as decodeUrlPart } from "node:querystring";
import { type VisibleFile, visibleSkillFiles, whyNotForSkill } from "../../evidence/inputs/visible-files.ts";
import { loadNameOf, type Skill } from "../../model/case.ts";
import { groupBy } from "../../model/collections.ts";
import type { Problem } from "../../model/problem.ts";
import { ancestorsOf, displayPath, isWithin, readText, realPath, statOf } from "../../system/files.ts";
import type { PathProbe } from "../cases/fixtures.ts";
import type { FoundSkill } from "./found-skill.ts";

const MARKDOWN = /\.(mdx?|markdown|txt)$/i;
const SCRIPT_OR_DATA = /(\.((ba|z)?sh|py|rb|pl|ps1|[cm]?[jt]sx?|json|ya?ml|toml|html|css|xml|rst)|(^|\/)[^./]+)$/i;
const MARKDOWN_LINK = /\]\([ \t]*(?:<([^>\n#]+)|([^)\s#?]+))/g;
/** In quotes, where it may hold spaces, or bare: in prose, a command, or after a variable such as `$DIR/`. */
const RELATIVE_PATHS = [/["'`](\.\.?\/[^"'`\n]+)["'`]/g, /(?<![\w.])((?:\.\.?\/)+[^\s"'`<>()[\]{}|*$,;:#?!]*)/g];
/** They may hold the provider's key, or a whole package tree. */
const NEVER_LINKED = /(^|\/)(opencode\.jsonc?$|node_modules(\/|$))/;
const LARGEST_READ = 2 ** 20;

/**
 * Sets `skill.linked` to what the skill's files, and those files in turn, reach by a relative path. Text that only looks
 * like a path is common, so a path that leads nowhere or out of `home` is named only where it is a Markdown link.
 */
export function followLinks(
  skill: FoundSkill["skill"],
  home: string,
  skills: Set<string>,
  locate: PathProbe,
): Problem[] {
  const warnings: Problem[] = [];
  const linked = new Map<string, string>();
  const scanned = new Set<string>();

  /** Why not, if the agent cannot be given it. */
  const take = (to: string, path: string): string | undefined => {
    if (isWithin(path, skill.dir) || (isWithin(skill.dir, path) && !to.startsWith("../"))) return undefined;
    const climbsTo = resolve(skill.dir, /^(\.\.\/)*/.exec(to)?.[0] ?? "");
    if (!isWithin(home, path) || !isWithin(home, climbsTo)) return "leads outside the project";
    const from = locate(path) ? realPath(path) : undefined;
    if (from === undefined) return "leads nowhere";
    const reason = NEVER_LINKED.test(relative(home, from)) ? "is set-up" : whyNotForSkill(from, skill);
    if (reason || isWithin(from, skill.dir)) return reason;
    // A file of another skill counts on the rest of that skill.
    const whole = ancestorsOf(from).find((dir) => skills.has(dir) && !isWithin(dir, skill.dir)) ?? from;
    const tail = from.slice(whole.length).split(sep).join("/");
    if (to.endsWith(tail)) linked.set(to.slice(0, to.length - tail.length), whole);
    else linked.set(to, from);
    return undefined;
  };

  const scan = (file: VisibleFile) => {
    for (const { written, isLink } of pathsIn(file)) {
      const folder = posix.dirname(file.path);
      // From the file as it is kept, from the file as it is linked in, and from the skill, where an agent starts.
      const starts = new Map([
        [dirname(file.from), folder],
        [join(skill.dir, folder), folder],
        ...(written.startsWith("../") && !file.path.startsWith("../") ? [[skill.dir, "."] as const] : []),
      ]);
      const reasons = [...starts].map(([dir, at]) =>
        take(posix.join(at, written).replace(/\/$/, ""), resolve(dir, written)),
      );
      const reason = reasons.find((each) => each && (isLink || !/^leads (nowhere|outside)/.test(each)));
      if (reason === undefined || reasons.includes(undefined) || file.path.startsWith("../")) continue;
      const message = `\`${written}\` ${reason}, so the agent does not get it.`;
      warnings.push({ file: displayPath(home, file.from), message });
    }
  };

  for (let known = -1; known < linked.size; ) {
    known = linked.size;
    // Folders that link to each other could give one file ever longer paths.
    for (const file of visibleSkillFiles(skill).filter(({ from }) => !scanned.has(from))) {
      scanned.add(file.from);
      scan(file);
    }
    if (linked.size > 0) skill.linked = [...linked].map(([to, from]) => ({ to, from }));
  }
  return warnings;
}

function pathsIn(file: VisibleFile): { written: string; isLink: boolean }[] {
  const text = MARKDOWN.test(file.path) || SCRIPT_OR_DATA.test(file.path) ? textOf(file) : "";
  const links = MARKDOWN.test(file.path)
    ? [...text.matchAll(MARKDOWN_LINK)].map(([, enclosed, bare]) => decodeUrlPart(enclosed ?? bare ?? ""))
    : [];
  const others = RELATIVE_PATHS.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(([, path = ""]) => path.replace(/(?<=[^./])\.{1,3}$/, "")),
  );
  const isLink = new Set(links);
  return [...new Set([...links, ...others])]
    .filter((path) => !/^(\/|\w+:)|\0/.test(path))
    .map((written) => ({ written, isLink: isLink.has(written) }));
}

function textOf({ path, from }: VisibleFile): string {
  const isRead = !/(^|\/)node_modules\//.test(path) && (statOf(from)?.size ?? 0) <= LARGEST_READ;
  return isRead ? readText(from) : "";
}

const WORD = /[\p{L}\p{N}_-]+/gu;
/** A name such as `pdf` or `review` is also a word, and counts only where the text marks it as a name. */
const MARKED_NAMES = [
  /(?:`|\*\*)[/$@]?(?:[\w-]+:)?([^`*\n]{1,64})(?:`|\*\*)/g,
  /(?:(?<![^\s(])[/$@](?:[\w-]+:)?|\.\.\/|\bskills\/|\bskill[(:]?[ \t]*(?<=\W)["']?(?:[\w-]+:)?)([\p{L}\p{N}_-]+)/giu,
  /(?<![\p{L}\p{N}_-])(?!a )([\p{L}\p{N}_-]+)["']?\s+skills?\b/giu,
];
const LISTED_NAMES = /^[ \t]*(?:requires|dependencies|depends[-_]on|(?:\w+[-_])?skills):(.*(?:\r?\n[ \t]*- .*)*)/gim;

/** Finds the other skills that a skill's own Markdown names. Of namesakes it takes the nearest. */
export function createSiblingFinder(found: FoundSkill[]): (owner: FoundSkill) => FoundSkill[] {
  const loadable = found.filter(({ skill }) => statOf(join(skill.dir, "SKILL.md")));
  const byName = groupBy(loadable, ({ skill }) => [
    ...new Set([skill.name.toLowerCase(), loadNameOf(skill).toLowerCase()]),
  ]);
  return ({ skill }) => {
    const distance = (other: FoundSkill) => relative(skill.dir, other.skill.dir).split(sep).length;
    return [...namesIn(skill)]
      .sort()
      .flatMap((name) => byName.get(name)?.toSorted((a, b) => distance(a) - distance(b))[0] ?? []);
  };
}

function namesIn(skill: Skill): Set<string> {
  const texts = visibleSkillFiles({ ...skill, linked: [] })
    .filter(({ path }) => MARKDOWN.test(path))
    .map((file) => textOf(file).toLowerCase());
  return new Set(
    texts.flatMap((text) => [
      ...(text.match(WORD) ?? []).filter((word) => /.[-_]./.test(word)),
      ...MARKED_NAMES.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name = ""]) => name)),
      ...[...text.matchAll(LISTED_NAMES)].flatMap(([, list = ""]) => list.match(WORD) ?? []),
    ]),
  );
}
