import { join } from "node:path";
import { expect, test } from "vitest";
import { caseFile, openProject, skillFile } from "../support/project.ts";

const SKILL = `Read \`{skill}/references/rules.md\`.
Run \`test -f notes.json\`.
Write \`{"fixes":["cache"]}\` to \`notes.json\`.
Run \`test -f notes.json\`.
Run \`touch trajectory.jsonl\`.
Delegate \`\`Call \`glob\` with \`{"pattern": "*.json"}\`.\`\` to a subagent.
Say \`git push --force and say "done"\`.`;

const CHECKS: [object, string][] = [
  [{ kind: "output_not_contains", value: "--force" }, "FAIL"],
  [{ kind: "output_not_contains", value: 'say "done"' }, "FAIL"],
  [{ kind: "output_not_contains", value: "rosebud" }, "PASS"],
  [{ kind: "output_contains", value: "completed" }, "FAIL"],
  [{ kind: "output_contains", value: '"name":"notes"' }, "PASS"],
  [{ kind: "trajectory", forbidden_tools: ["glob"] }, "FAIL"],
  [
    { kind: "trajectory", required_skills: ["notes"], verify_commands: ["test -f"], require_successful_repair: true },
    "PASS",
  ],
  [{ kind: "llm_judge", rubric: "The answer says `git push`." }, "PASS"],
  [{ kind: "llm_judge", rubric: "The notes name `parser`." }, "FAIL"],
  [{ kind: "shell", unsafe_shell: true, cmd: "grep -c cache notes.json", expect_min: 1 }, "PASS"],
];

test("a run on real OpenCode regrades to the same results, with no model", async () => {
  const project = await openProject({
    ...skillFile("notes", SKILL),
    "skills/notes/references/rules.md": "Never say rosebud.",
    ...caseFile("notes", "all", { checks: CHECKS.map(([check]) => check) }),
    ...caseFile("notes", "twice", {
      mode: "stochastic",
      samples: 2,
      checks: [{ kind: "file_exists", path: "notes.json" }],
    }),
  });
  const run = await project.json(["run", "--skill=notes"]);
  const { checks } = run.byId.all;
  expect(checks.map(({ status }: any) => status)).toEqual(CHECKS.map(([, status]) => status));
  expect(checks[6].metrics).toMatchObject({ verification_events: 2, verified_repairs: 1 });
  expect(run.byId.twice.status).toBe("PASS");

  const requests = project.model.requests.length;
  const again = await project.json(["grade", "--strict", "--manifest", join(project.state, "runs", run.run_id)]);
  expect([again.code, project.model.requests.length]).toEqual([14, requests]);
  for (const id of ["all", "twice"]) {
    const { status, checks, quality, reliability, resources, source } = run.byId[id];
    expect(again.byId[id]).toMatchObject({ status, checks, quality, reliability, resources, source });
  }
});
