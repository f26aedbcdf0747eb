// Extracts the operations that the GitHub stand-in serves from GitHub's OpenAPI description, which is too large to
// be a dependency. Run it after adding an operation to the stand-in: npx tsx scripts/github-openapi.ts
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROUTES } from "../test/support/github/rest-routes.ts";

const SOURCE = "@octokit/openapi@24.0.0";
const TARGET = "fixtures/github";
const PROSE = ["description", "example", "examples", "title", "default", "format"];

type Node = Record<string, unknown>;
interface Operation {
  operationId: string;
  parameters?: { name: string; in: string; schema: Node }[];
  requestBody?: { content: Record<string, { schema: Node }> };
}

const download = mkdtempSync(join(tmpdir(), "github-openapi-"));
const tarball = execFileSync("npm", ["pack", SOURCE, "--silent"], { cwd: download, encoding: "utf8" }).trim();
execFileSync("tar", ["-xzf", tarball, "package/generated/api.github.com.json", "package/LICENSE"], { cwd: download });
const description = JSON.parse(readFileSync(join(download, "package/generated/api.github.com.json"), "utf8"));
copyFileSync(join(download, "package/LICENSE"), join(TARGET, "LICENSE"));
rmSync(download, { recursive: true });

/** Resolves references and drops prose. `names` marks a level whose keys are property names, not keywords. */
function simplify(value: unknown, names = false): unknown {
  if (Array.isArray(value)) return value.map((item) => simplify(item));
  if (typeof value !== "object" || value === null) return value;
  const node = value as Node;
  if (typeof node.$ref === "string") {
    const [, ...steps] = node.$ref.split("/");
    return simplify(steps.reduce((parent, step) => parent[step], description));
  }
  // ajv refuses `nullable` without a type.
  const isNoise = (key: string) => PROSE.includes(key) || key.startsWith("x-") || (key === "nullable" && !node.type);
  const kept = Object.entries(node).filter(([key]) => names || !isNoise(key));
  return Object.fromEntries(kept.map(([key, child]) => [key, simplify(child, !names && key === "properties")]));
}

const operations: Record<string, unknown> = {};
for (const [path, methods] of Object.entries<Record<string, Operation>>(description.paths)) {
  for (const [method, { operationId, ...operation }] of Object.entries(methods)) {
    if (!(operationId in ROUTES)) continue;
    const { parameters = [], requestBody } = simplify({ ...operation, responses: undefined }) as Operation;
    const query = parameters.filter((parameter) => parameter.in === "query");
    operations[operationId] = {
      method: method.toUpperCase(),
      path,
      query: { type: "object", properties: Object.fromEntries(query.map(({ name, schema }) => [name, schema])) },
      body: requestBody?.content["application/json"]?.schema,
    };
  }
}
const unknown = Object.keys(ROUTES).filter((id) => !(id in operations));
if (unknown.length > 0) throw new Error(`GitHub's description has no operation ${unknown.join(", ")}.`);

const credit = `An extract of GitHub's REST API description, from ${SOURCE} (MIT; see LICENSE beside this file).`;
const file = join(TARGET, "openapi-extract.json");
writeFileSync(file, JSON.stringify({ credit, madeBy: "scripts/github-openapi.ts", operations }));
execFileSync("npx", ["biome", "format", "--write", file]);
