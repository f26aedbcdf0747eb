import { join, relative, resolve } from "node:path";
import * as z from "zod";
import { whyOutOfBounds } from "../../evidence/inputs/visible-files.ts";
import { mapValues } from "../../model/collections.ts";
import type { Host } from "../../model/host.ts";
import { type Problem, Refusal } from "../../model/problem.ts";
import { DAY_MS } from "../../store/calendar.ts";
import { ancestorsOf, displayPath, isWithin, readStrictText, realPath, statOf } from "../../system/files.ts";
import { parseJson, parseYaml } from "../syntax/parse-text.ts";
import { readFields, unknownKeys } from "../syntax/read-schema.ts";
import type { SourceNode } from "../syntax/source-node.ts";
import { Config, Dollars } from "./config-schema.ts";
import { readVariable } from "./variables.ts";

export const CONFIG_PATH = ".opencode/eval-harness.yaml";
export const CONFIG_PATHS = [CONFIG_PATH, ".opencode/eval-harness.yml"];

export interface Project {
  root: string;
  /** The folder that relative paths in the config start from: `root`, or a project inside a larger repository. */
  home: string;
  /** Inside `configRoot`, if one was given. */
  configFile?: string;
}

export function locateProject(
  host: Host,
  given: { root?: string; configRoot?: string; ignoreConfig?: boolean },
): Project {
  const cwd = realPath(host.cwd) ?? resolve(host.cwd);
  const holds = (dir: string, paths: string[]) => paths.some((path) => statOf(join(dir, path)));
  const isHome = (dir: string) => holds(dir, [...CONFIG_PATHS, ".opencode/skills"]);
  const repository = ancestorsOf(cwd).find((dir) => holds(dir, [".git"]));
  const top = resolve(cwd, given.root ?? repository ?? ancestorsOf(cwd).find(isHome) ?? cwd);
  const root = realPath(top) ?? top;

  const upward = ancestorsOf(isWithin(root, cwd) ? cwd : root);
  const inside = upward.filter((dir) => isWithin(root, dir));
  const trusted = (path: string) =>
    given.configRoot !== undefined && isWithin(root, path) ? join(given.configRoot, relative(root, path)) : path;
  const home = inside.find((dir) => isHome(trusted(dir))) ?? root;
  if (given.ignoreConfig) return { root, home };

  const named = readVariable(host.env, "EVAL_HARNESS_CONFIG");
  if (named) {
    const configFile = trusted(resolve(cwd, named));
    if (statOf(configFile)) return { root, home, configFile };
    if (statOf(resolve(cwd, named))) return { root, home };
    const message = `EVAL_HARNESS_CONFIG names ${named}, which does not exist.`;
    throw new Refusal({ message, fix: "Correct or unset it." });
  }
  const candidates = (given.root === undefined ? upward : inside).flatMap((dir) =>
    CONFIG_PATHS.map((path) => ({ dir, file: trusted(join(dir, path)) })),
  );
  const found = candidates.find(({ file }) => statOf(file));
  return { root, home: found && isWithin(root, found.dir) ? found.dir : home, configFile: found?.file };
}

/** A message about the config quotes its values, so an untrusted tree may not link it to another file. */
export function refuseLinkedConfig({ root, configFile }: Project, configRoot = root): void {
  if (configFile === undefined || !isWithin(configRoot, configFile)) return;
  const home = realPath(configRoot) ?? configRoot;
  const reason = whyOutOfBounds(realPath(configFile) ?? configFile, home, { within: [], hidden: new Set() });
  const file = displayPath(configRoot, configFile);
  if (reason) throw new Refusal({ file, message: `This link ${reason}.`, fix: "Make it a file." });
}

export function readConfig(file: string | undefined, configRoot: string): { config: Config; warnings: Problem[] } {
  if (file === undefined) return { config: {}, warnings: [] };
  const shownAs = displayPath(configRoot, file);
  const node = parseYaml(readStrictText(file), shownAs);
  if (node.value === null) return { config: {}, warnings: [] };
  const { problems, warnings } = unknownKeys(node, shownAs, Config, ["schema_version"]);
  if (problems[0]) throw new Refusal(problems[0]);
  return { config: readOrRefuse(node, shownAs, Config), warnings };
}

function readOrRefuse<T>(node: SourceNode, file: string, schema: z.ZodType<T>): T {
  const { data, problems } = readFields(node, file, schema);
  if (problems[0]) throw new Refusal(problems[0]);
  return data as T;
}

const PricingFile = z.object({
  as_of: z.string().optional(),
  stale_after_days: z.number().positive().default(60),
  models: z.record(z.string(), z.object({ input_per_mtok_usd: Dollars, output_per_mtok_usd: Dollars })),
});

/** A pricing file of the 0.5 tool, as the config's `prices`. `stale` is set once it is past the age that it declares. */
export function readPricingFile(file: string): { prices: Config["prices"]; stale?: Problem } {
  const fix = "Correct or unset EVAL_PRICING_FILE.";
  if (!statOf(file)) throw new Refusal({ file, message: "This pricing file does not exist.", fix });
  const { as_of, stale_after_days, models } = readOrRefuse(parseJson(readStrictText(file), file), file, PricingFile);
  const prices = mapValues(models, (rates) => ({ input: rates.input_per_mtok_usd, output: rates.output_per_mtok_usd }));
  const isStale = Date.now() - Date.parse(as_of ?? "") > stale_after_days * DAY_MS;
  const message = `These prices date from ${as_of}, more than ${stale_after_days} days ago.`;
  return isStale ? { prices, stale: { file, message, fix: "Check them and update `as_of`." } } : { prices };
}
