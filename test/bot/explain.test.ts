import { expect, test } from "vitest";
import { skillFile } from "../support/project.ts";
import { openRepository, reportOf } from "./repository.ts";

const saying = (...lines: string[]) => skillFile("greet", lines.join("\n\nBe brief.\n\nBe kind.\n\n"));
const expects = (value: string) => ({ checks: [{ kind: "output_contains", value }] });

test("one experiment explains the regressions that share its cause, `/eval explain` another, and none is paid twice", async () => {
  const repo = await openRepository(
    (aCase) => ({
      ...saying("Say hello.", "Wave.", "Smile."),
      ...aCase("greet", "a-hello", expects("hello")),
      ...aCase("greet", "b-hello", expects("Say hello")),
      ...aCase("greet", "c-smile", expects("Smile")),
    }),
    { explain: 1 },
  );
  const pull = repo.openPullRequest({
    ...saying("Say goodbye.", "Wave twice.", "Frown."),
    ...repo.aCase("greet", "d-new", expects("Bow")),
  });
  const linesOf = (result: Parameters<typeof reportOf>[0]) =>
    reportOf(result).cases.map(({ cause }) => (cause?.outcome === "found" ? cause.changes[0]?.start_line : undefined));

  const first = await repo.check(pull);
  expect([first.code, linesOf(first)]).toEqual([12, [6, 6, undefined, undefined]]);
  expect(first.annotations).toContainEqual(expect.objectContaining({ file: "skills/greet/SKILL.md", line: "6" }));

  repo.newCalls();
  repo.commit({ "README.md": "Hello." }, pull);
  const later = await repo.check(pull);
  expect([linesOf(later), repo.newCalls()]).toEqual([linesOf(first), []]);

  await repo.say(pull, "maintainer", "/eval explain c-smile\n/eval explain d-new");
  const asked = await repo.runAction(later.run);
  expect([asked.code, linesOf(asked)]).toEqual([12, [6, 6, 18, undefined]]);
  expect(asked.annotations).toContainEqual(expect.objectContaining({ file: "skills/greet/SKILL.md", line: "18" }));
  expect(repo.sticky(pull)).toMatch(/d-new\S* cannot be explained/);
});

test("a suggested `explain` names no base branch, which a reader's clone may lack or have out of date", async () => {
  const repo = await openRepository();
  const pull = repo.openPullRequest(saying("Say goodbye."));
  const result = await repo.check(pull);
  expect(reportOf(result).cases[0].base_name).toBe("main");
  expect(repo.sticky(pull)).toContain("eval-harness explain --skill=greet --case=hello`");
  expect(result.log + result.summary).not.toContain("--base=");
});
