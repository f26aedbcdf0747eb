import { expect, test } from "vitest";
import { workflowChange, workflowFiles } from "../../../src/bot/change/workflow-change.ts";
import { scratchDir } from "../../support/scratch.ts";

const ours = "steps:\n  - uses: actions/checkout@v7\n  - uses: org/eval-harness@v0\n    with:\n      model: acme/old\n";
const tree = (text?: string) => scratchDir(text === undefined ? {} : { ".github/workflows/evals.yml": text });

test.each([
  ["a new workflow", undefined, ours, "installed"],
  ["a new step in an old workflow", "steps:\n  - run: make\n", ours, "installed"],
  ["another model", ours, ours.replace("old", "new"), "edited"],
  ["another version of this Action", ours, ours.replace("@v0", "@v1"), "none"],
  ["a larger budget", ours, `${ours}      budget-usd: 50\n`, "none"],
  ["a name, a trigger and another step", ours, `name: Evals\non: push\n${ours}  - run: make lint\n`, "none"],
  ["a key", ours, `${ours}    env:\n      ACME_API_KEY: x\n`, "none"],
  ["an input that is not known to be idle", ours, `${ours}      sampling: single\n`, "edited"],
  ["a variable of the step", ours, `${ours}    env:\n      EVAL_MAX_SECONDS: 5\n`, "edited"],
  ["a variable of the workflow", ours, `env: { EVAL_MODEL: acme/new }\n${ours}`, "edited"],
  ["a variable that a step sets", ours, `${ours}  - run: echo EVAL_MODEL=a/b >> $GITHUB_ENV\n`, "edited"],
  ["a matrix of models", ours, `strategy: { matrix: { model: [a/b] } }\n${ours}`, "edited"],
  ["a file that is no YAML", ours, `${ours}: [`, "edited"],
  ["another version of another action", ours, ours.replace("@v7", "@v8"), "none"],
  [
    "a comment, a byte order mark and Windows line endings",
    ours,
    `\uFEFF# Evals\n\n${ours}`.replaceAll("\n", "\r\n"),
    "none",
  ],
  ["a workflow that is kept in another repository", undefined, undefined, "none"],
])("%s", (_, before, after, change) => {
  for (const file of ["evals.yml", undefined])
    expect(workflowChange(tree(before), tree(after), file).kind).toBe(change);
});

test.each([
  ["workflow", "./.github/workflows/shared.yml", ".github/workflows/shared.yml"],
  ["action", "'./ci/evals'", "ci/evals/action.yml"],
])("another model in a local %s that the workflow calls is an edit", (_, used, path) => {
  const calling = (text: string) =>
    scratchDir({ ".github/workflows/evals.yml": `steps:\n- uses: ${used}\n`, [path]: text });
  expect(workflowChange(calling(ours), calling(ours), "evals.yml").kind).toBe("none");
  expect(workflowChange(calling(ours), calling(ours.replace("old", "new")), "evals.yml").kind).toBe("edited");
  expect(workflowFiles(calling(ours), "evals.yml")).toContain(path);
});

test("a workflow under a new name installs nothing, and the model that it had is known", () => {
  const renamed = (text: string) => scratchDir({ ".github/workflows/skills.yml": text });
  expect(workflowChange(tree(ours), renamed(ours), "skills.yml")).toEqual({ kind: "none" });
  expect(workflowChange(tree(ours), renamed(ours.replace("old", "new")), "skills.yml")).toEqual({
    kind: "edited",
    baseModel: "acme/old",
  });
});

test.each([
  ["is spelt out", "runner: codex", "codex"],
  ["is left to an expression", `runner: $\{{ vars.AGENT }}`, undefined],
  ["is not given", "sampling: single", null],
])("an edit of the agent tells what the base had, where that %s", (_, input, baseRunner) => {
  const change = workflowChange(
    tree(`${ours}      ${input}\n`),
    tree(`${ours}      runner: claude-code\n`),
    "evals.yml",
  );
  expect(change).toEqual({ kind: "edited", baseModel: "acme/old", baseRunner });
});

test("an edit that adds the input `model` says that the base had none", () => {
  const without = ours.replace("model: acme/old", "comment: true");
  expect(workflowChange(tree(without), tree(ours), "evals.yml")).toEqual({ kind: "edited", baseModel: null });
});

test.each([
  ["changes them", "{ EVAL_MODEL: acme/old, EVAL_RUNNER: codex }", "acme/old", "codex"],
  ["adds them", "{}", null, null],
])(
  "the base keeps its model and agent where variables set them, and an edit %s",
  (_, before, baseModel, baseRunner) => {
    const withEnv = (env: string) => tree(`env: ${env}\n${ours.replace("model: acme/old", "comment: true")}`);
    const after = withEnv("{ EVAL_MODEL: acme/new, EVAL_RUNNER: claude-code }");
    expect(workflowChange(withEnv(before), after, "evals.yml")).toEqual({ kind: "edited", baseModel, baseRunner });
  },
);

test("a job that moves into another workflow installs nothing", () => {
  const lint = "steps:\n  - run: make lint\n";
  const both = (evals: string, ci: string) =>
    scratchDir({ ".github/workflows/evals.yml": evals, ".github/workflows/ci.yml": ci });
  const change = workflowChange(both(ours, lint), both(lint, ours.replace("old", "new")), "ci.yml");
  expect(change).toEqual({ kind: "edited", baseModel: "acme/old" });
});
