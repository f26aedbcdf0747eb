import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cleanEnvironment, git, PROJECT_ROOT, scratchDir } from "../support/scratch.ts";

const read = (path: string) => readFileSync(join(PROJECT_ROOT, path), "utf8");
const list = (folder: string, ending: string) =>
  readdirSync(join(PROJECT_ROOT, folder))
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));

/** actionlint knows the inputs and outputs only of a local action, so ours is made one. */
function lint(workflow: string) {
  const dir = scratchDir({
    ".github/workflows/workflow.yml": workflow.replaceAll("org/eval-harness@v0", "./"),
    "action.yml": read("action.yml"),
    "dist/action.js": "",
  });
  git(dir, "init");
  const { status, stdout, error } = spawnSync("actionlint", { cwd: dir, env: cleanEnvironment(dir), encoding: "utf8" });
  if (error) throw error;
  return { status, stdout };
}

const recipes = list("docs/recipes", ".yml").map((file) => ({ file, workflow: read(file) }));
const examples = [...list(".", ".md"), ...list("docs", ".md")].flatMap((file) =>
  [...read(file).matchAll(/^```ya?ml\n([\s\S]*?)^```/gm)]
    .map(([, workflow = ""]) => ({ file, workflow }))
    .filter(({ workflow }) => /^on:/m.test(workflow) && /^jobs:/m.test(workflow)),
);

test.each([...recipes, ...examples])("actionlint accepts the workflow in $file", ({ workflow }) => {
  expect(lint(workflow)).toEqual({ status: 0, stdout: "" });
});

test.each([
  ["shards: 4", "shrads: 4", 'input "shrads" is not defined'],
  ["steps.plan.outputs.matrix", "steps.plan.outputs.matrices", 'property "matrices" is not defined'],
])("actionlint notices when `%s` becomes `%s`", (right, wrong, complaint) => {
  expect(lint(read("docs/recipes/shards.yml").replace(right, wrong)).stdout).toContain(complaint);
});
