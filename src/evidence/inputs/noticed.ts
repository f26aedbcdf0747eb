import type { Case, Sight, Skill } from "../../model/case.ts";
import { readText } from "../../system/files.ts";
import { memoize } from "../../system/memo.ts";
import { canonicalDigest, sha256 } from "../digest.ts";
import type { FileListing } from "./inputs.ts";
import { type Input, skillInput } from "./inputs.ts";
import { splitSkillText } from "./skill-text.ts";

export const SKILL_FILE = "SKILL.md";
/** No agent obeys these keys of the front matter. */
const INERT_KEYS = ["version", "metadata", "license", "author", "compatibility"];
const EMPTY = sha256("");

export type NoticeReader = ReturnType<typeof createNoticeReader>;

/** Reads a case's skills, as far as its agent can tell one version from another. */
export function createNoticeReader(read: (input: Input) => FileListing) {
  const withSight = (sight: Sight) => {
    const ofSkill = memoize(
      (skill: Skill) => noticeSkill(skill, sight, read(skillInput(skill))),
      ({ name, dir }) => `${name} ${dir}`,
    );
    // A skill's trigger cases share one list of skills, which is as long as the repository is large.
    return memoize((skills: Skill[]) => {
      const digestOf = (key: "digest" | "outline") =>
        canonicalDigest(Object.fromEntries(skills.map((skill) => [skill.name, ofSkill(skill)[key]])));
      const files = skills.flatMap((skill) =>
        ofSkill(skill).files.map(([path, sha]) => [`${skill.name}/${path}`, sha] as const),
      );
      return {
        /** Of all that it is shown or may open, less front matter that it is not shown. */
        digest: digestOf("digest"),
        /** Of what it learns without opening a file: the text that it is shown, and the files' names and modes. */
        outline: digestOf("outline"),
        /** The digest of each file that it may open, by `skill/path`. */
        files: Object.fromEntries(files),
      };
    });
  };
  const readerFor = memoize(withSight, (sight) => JSON.stringify(sight));
  return ({ skillsLoaded, sight = {} }: Pick<Case, "skillsLoaded" | "sight">) => readerFor(sight)(skillsLoaded);
}

function noticeSkill(skill: Skill, { picksBy, hidesFrontMatter }: Sight, { files }: FileListing) {
  const isShown = picksBy || hidesFrontMatter;
  const hasText = isShown && files.some(([path]) => path === SKILL_FILE);
  const { fields, body } = splitSkillText(hasText ? readText(`${skill.dir}/${SKILL_FILE}`) : "");
  if (picksBy) {
    const digest = canonicalDigest(fields ? picksBy.map((key) => fields[key]) : body);
    return { digest, outline: digest, files: [] };
  }
  const shown = [Object.entries(fields ?? {}).filter(([key]) => !INERT_KEYS.includes(key)), body];
  const others = files.filter(([path]) => !(isShown && path === SKILL_FILE));
  const names = files.map(([path, sha]) => [path, sha.endsWith("+x"), sha.startsWith(EMPTY)]);
  return { digest: canonicalDigest([shown, names, others]), outline: canonicalDigest([shown, names]), files };
}
