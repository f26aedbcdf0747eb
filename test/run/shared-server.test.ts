import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { caseFile, openProject, skillFile } from "../support/project.ts";
import { scratchDir } from "../support/scratch.ts";

test("the server lets go of each attempt that another follows, and is not asked about one that never began", {
  tags: "slow",
}, async () => {
  const log = join(scratchDir(), "log");
  const plugin = `import { appendFileSync } from "node:fs";
    const note = (word) => appendFileSync(${JSON.stringify(log)}, word + " ");
    export const watch = async () => (note("opened"), { dispose: async () => note("left") });`;
  const project = await openProject({
    ".opencode/eval-harness.yaml": JSON.stringify({ opencode: { plugin: ["./watch.mjs"] } }),
    "watch.mjs": plugin,
    ...skillFile("greet", "Say `hello`."),
    ...caseFile("greet", "a", { setup: { commands: ["false"] } }),
    ...Object.assign({}, ...["b", "c", "d"].map((id) => caseFile("greet", id))),
  });

  const { stdout, stderr } = await project.run(["run", "--all", "--concurrency=1", "--json"]);

  expect(
    JSON.parse(stdout).cases.map(({ status }) => status),
    stderr,
  ).toEqual(["ERROR", "PASS", "PASS", "PASS"]);
  expect(readFileSync(log, "utf8").trim().split(" ").sort()).toEqual(["left", "left", "opened", "opened", "opened"]);
});
