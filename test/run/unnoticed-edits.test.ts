import { appendFileSync, chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { CaseResult } from "../../src/model/results/case-result.ts";
import { mcpServerScript } from "../support/mcp-server.ts";
import { caseFile, openProject, skillFile } from "../support/project.ts";
import { commitAll } from "../support/scratch.ts";

const REUSE = ["run", "--all", "--reuse", "--sampling=single"];
const commandCase = (id: string, command: string, fields = {}) =>
  caseFile("greet", id, { runner: "command", runner_config: { command: `${command}; echo hello` }, ...fields });
const greet = (matter: string, body: string, description = "Use to greet.") => ({
  "skills/greet/SKILL.md": `---\nname: greet\ndescription: ${description}\n${matter}\n---\n\n${body}\n`,
});

function freshIn({ cases }: { cases: CaseResult[] }): string[] {
  const fresh = cases.filter(({ attempts }) => attempts.some(({ reused }) => !reused));
  return fresh.map(({ case_id }) => case_id).sort();
}

test("if one attempt on record opened the edited file, the case gets new attempts; else the report says why not", async () => {
  const sometimes = 'mkdir "$ONCE" 2>/dev/null && cat "$EVAL_SKILLS_DIR/greet/rare.md"';
  const project = await openProject({ ...skillFile("greet", "Greet."), "skills/greet/rare.md": "one" });
  const fields = { mode: "stochastic", samples: 3, env: { ONCE: join(project.temporary, "once") } };
  project.write({ ...commandCase("sometimes", sometimes, fields), ...commandCase("never", "true") });
  const args = ["run", "--all", "--reuse", "--isolation=none"];
  const first = await project.json(args);
  expect(first.byId.sometimes.attempts.flatMap(({ opened }) => opened)).toEqual(["greet/rare.md"]);

  project.write({ "skills/greet/rare.md": "two" });
  const { stdout } = await project.run(args);
  expect(stdout.replace(/\s+/g, " ")).toMatch(
    /No new attempt needed: \S*never, because no attempt on record opened greet\/rare\.md\./,
  );
  const { byId } = await project.json(args);
  expect(byId.sometimes.attempts.map(({ unnoticed }) => unnoticed)).toEqual([undefined, undefined, undefined]);
  expect(byId.never.attempts).toMatchObject([{ reused: true, unnoticed: ["greet/rare.md"] }]);
});

const FILES = ["SKILL.md", "notes.md", "a b/ü.md", "scripts/data.json", "../../house/terms.md"];
const WAYS_TO_OPEN = [
  "cat FILE",
  "head -c1 < FILE",
  "grep -q nothing FILE",
  "cp FILE copy",
  "ln -sf FILE link; cat link",
  "sh -c 'sha256sum \"$0\"' FILE",
  "tar -czf all.tgz --absolute-names --atime-preserve FILE",
  "cat FILE; touch -a -d 2001-01-01T00:00:00Z FILE",
  "mv FILE moved; cat moved; mv moved FILE",
  "cat FILE; rm FILE",
];

test("an edit to a file that was opened, in whatever way, is never served from the record", {
  tags: "slow",
}, async () => {
  const opening = fc.record({ file: fc.constantFrom(...FILES), way: fc.constantFrom(...WAYS_TO_OPEN) });
  const agents = fc.array(fc.array(opening, { maxLength: 2 }), { minLength: 14, maxLength: 14 });
  const edits = fc.array(fc.subarray(FILES, { minLength: 1, maxLength: 2 }), { minLength: 4, maxLength: 4 });
  const counts = { fresh: 0, served: 0 };
  const property = fc.asyncProperty(agents, edits, async (openings, rounds) => {
    const commandOf = ({ file, way }) => way.replaceAll("FILE", `"$EVAL_SKILLS_DIR/greet/${file}"`);
    const cases = openings.map((each, index) =>
      commandCase(`c${index}`, ['ls -R "$EVAL_SKILLS_DIR"', ...each.map(commandOf)].join("; ")),
    );
    const project = await openProject({
      ...Object.fromEntries(FILES.map((path) => [join("skills/greet", path), path])),
      ...skillFile("greet", "[Terms](../../house/terms.md)"),
      ...Object.assign({}, ...cases),
    });
    expect((await project.json(REUSE)).summary).toMatchObject({ pass: 14, reused: 0 });
    for (const edited of rounds) {
      for (const path of edited) appendFileSync(join(project.dir, "skills/greet", path), "more\n");
      const noticing = openings.flatMap((each, index) =>
        each.some(({ file }) => edited.includes(file)) ? `c${index}` : [],
      );
      expect(freshIn(await project.json(REUSE))).toEqual(noticing.sort());
      counts.fresh += noticing.length;
      counts.served += openings.length - noticing.length;
    }
  });
  await fc.assert(property, { seed: 16, numRuns: 2, endOnFailure: true });
  expect(Math.min(counts.fresh, counts.served)).toBeGreaterThan(15);
});

test("what a listing shows is noticed without opening: a file that is added, removed, emptied or made executable", {
  tags: "slow",
}, async () => {
  const project = await openProject({
    ...skillFile("greet", "Greet."),
    "skills/greet/a.sh": "true",
    ...commandCase("lists", 'ls -F "$EVAL_SKILLS_DIR/greet"'),
  });
  const file = join(project.dir, "skills/greet/a.sh");
  const edits = [
    () => {},
    () => chmodSync(file, 0o755),
    () => project.write({ "skills/greet/a.sh": "" }),
    () => project.write({ "skills/greet/b.md": "new" }),
    () => rmSync(file),
  ];
  for (const edit of edits) {
    edit();
    expect(freshIn(await project.json(REUSE))).toEqual(["lists"]);
  }
});

const QUERIES = {
  "skills/greet/evals/trigger-evals.json": JSON.stringify([
    { id: "yes", query: "Use the `greet` skill.", should_trigger: true },
    { id: "no", query: "Tidy up.", should_trigger: false },
  ]),
};

test("a version bump selects no case, and an edit of the body no trigger query", async () => {
  const project = await openProject({
    ...greet("version: 1\nmetadata:\n  owner: docs", "Say `hello`."),
    ...QUERIES,
    ...caseFile("greet", "task"),
    ...commandCase("command", "true"),
    "skills/other/SKILL.md": "---\nname: other\ndescription: Use for: the rest.\nlicense: MIT\n---\nOne.\n",
  });
  commitAll(project.dir);
  const selected = async (files: Record<string, string>) => {
    project.write(files);
    const { cases } = await project.json(["run", "--changed=HEAD", "--dry-run"]);
    return cases.map(({ name }) => name.replace("greet/", "")).sort();
  };
  // A command reads the file in its own way.
  expect(await selected(greet("version: 2\nauthor: us", "Say `hello`."))).toEqual(["command"]);
  const { notices } = await project.json(["run", "--changed=HEAD"]);
  expect(notices).toContainEqual({ level: "info", message: expect.stringContaining("3 cases need no attempt") });
  expect(await selected(greet("allowed-tools: Read", "Say `hello`."))).toEqual(["command", "task"]);
  const rival = { "skills/other/SKILL.md": "---\nname: other\ndescription: Use for: the rest.\n---\nTwo.\n" };
  expect(await selected({ ...greet("version: 1", "Say `hi`."), ...rival })).toEqual(["command", "task"]);
  expect(await selected(greet("version: 1", "Say `hello`.", "Use to wave."))).toHaveLength(4);
  expect(await selected(greet("version: 1\nversion: 2", "Say `hello`."))).toHaveLength(4);
});

test("OpenCode's own reads count for nothing, while those of its tools and scripts do", { tags: "slow" }, async () => {
  const body = [
    "If the request mentions `guide`, read `{skill}/guide.md`.",
    "If the request mentions `script`, run `sh {skill}/show.sh`.",
    "If the request mentions `itself`, read `{skill}/SKILL.md`.",
    "Say `hello`.",
  ].join("\n");
  const project = await openProject({
    ...greet("version: 1", body),
    ...QUERIES,
    "skills/greet/guide.md": "one",
    "skills/greet/data.txt": "one",
    "skills/greet/show.sh": 'cat "$(dirname "$0")/data.txt"',
    ...Object.assign({}, ...["plain", "guide", "script", "itself"].map((id) => caseFile("greet", id))),
  });
  const { byId, verdict } = await project.json(REUSE);
  expect([verdict, ...["plain", "guide", "script", "itself"].map((id) => byId[id].attempts[0].opened)]).toEqual([
    "PASS",
    [],
    ["greet/guide.md"],
    ["greet/data.txt", "greet/show.sh"],
    ["greet/SKILL.md"],
  ]);
  project.write({ ...greet("version: 2", body), "skills/greet/data.txt": "two" });
  expect(freshIn(await project.json(REUSE))).toEqual(["itself", "script"]);
  project.write(greet("version: 2", `${body}\nBe kind.`));
  expect(freshIn(await project.json(REUSE))).toEqual(["guide", "itself", "plain", "script"]);
});

test("a SKILL.md that an MCP server reads at its start is opened, in later attempts too", {
  tags: "slow",
}, async () => {
  const server = `fs.readFileSync("../skills/greet/SKILL.md"); ${mcpServerScript()}`;
  const mcp = { reader: { command: "node", args: ["-e", server] } };
  const project = await openProject({
    ...greet("version: 1", "Say `hello`."),
    ...caseFile("greet", "first", { mcp }),
    ...caseFile("greet", "second", { mcp }),
  });
  const { cases } = await project.json(REUSE);
  expect(cases.map(({ attempts }: CaseResult) => attempts[0]?.opened)).toEqual([
    ["greet/SKILL.md"],
    ["greet/SKILL.md"],
  ]);
});

test("a negative trigger query stops after four steps, unless it asks more than whether the skill loads", {
  tags: "slow",
}, async () => {
  const steps = (count: number) => Array.from({ length: count }, (_, step) => `Run \`echo ${step}\`.`).join(" ");
  const trigger = { skill: "greet", should_trigger: false };
  const notLoaded = { kind: "trajectory", forbidden_skills: ["greet"] };
  const project = await openProject({
    ...skillFile("greet", "Say `hello`."),
    ...caseFile("greet", "long", { trigger, prompt: `Lengthy. ${steps(9)}`, checks: [notLoaded] }),
    ...caseFile("greet", "late", { trigger, prompt: `${steps(3)} Load the \`greet\` skill.`, checks: [notLoaded] }),
    ...caseFile("greet", "more", {
      trigger,
      prompt: `${steps(6)} Say \`tidied\`.`,
      checks: [notLoaded, { kind: "output_contains", value: "tidied" }],
    }),
  });
  const { byId } = await project.json(["run", "--all", "--sampling=single"]);
  expect([byId.long.status, byId.late.status, byId.more.status]).toEqual(["PASS", "FAIL", "PASS"]);
  expect(byId.long.checks[0].actual).toMatchObject({ tool_calls: 4 });
  expect(byId.long.cost.status).toBe("measured");
});

test("explain leaves out the lines of files that no attempt opens, and takes in one that only the base opens", {
  tags: "slow",
}, async () => {
  const lines = (word: string) => Array.from({ length: 40 }, (_, line) => `${word} ${line}`).join("\n\n");
  const agent = 'cd "$EVAL_SKILLS_DIR/greet"; if grep -q guide SKILL.md; then cat guide.md; else cat SKILL.md; fi';
  const project = await openProject({
    ...skillFile("greet", "See the guide."),
    "skills/greet/guide.md": "hello\n",
    "skills/greet/unread.md": lines("old"),
    ...caseFile("greet", "task", { runner: "command", runner_config: { command: agent } }),
  });
  commitAll(project.dir);
  const explain = async (files: Record<string, string>) => {
    project.write(files);
    return (await project.json(["explain", "--skill=greet", "--case=task", "--base=HEAD"])).cause;
  };
  const withoutThem = await explain(skillFile("greet", "Say nothing."));
  expect(withoutThem).toMatchObject({ outcome: "found", changes: [{ file: "skills/greet/SKILL.md" }] });
  expect(await explain({ "skills/greet/unread.md": lines("new") })).toEqual(withoutThem);

  const { outcome, changes } = await explain({ "skills/greet/guide.md": "goodbye\n" });
  expect([outcome, ...changes.map(({ file }) => file).sort()]).toEqual([
    "found",
    "skills/greet/SKILL.md",
    "skills/greet/guide.md",
  ]);
});
