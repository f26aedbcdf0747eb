import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { checkOut } from "../support/github/job.ts";
import { readCommands } from "../support/github/runner-log.ts";
import { openScenario, startScenario } from "../support/github/scenario.ts";
import { cleanEnvironment, git } from "../support/scratch.ts";
import { connect } from "./connection.ts";

test.each([
  ["POST /repos/{owner}/{repo}/issues/1/comments", {}, "must have required property 'body'"],
  ["POST /repos/{owner}/{repo}/issues/1/comments", { body: "a", bdoy: "b" }, "additional properties"],
  ["POST /repos/{owner}/{repo}/issues/comments/1/reactions", { content: "tick" }, "allowed values"],
  ["GET /repos/{owner}/{repo}/actions/runs", { sha: "a" }, "additional properties"],
  ["GET /repos/{owner}/{repo}/nowhere", {}, "Unknown request"],
])("%s with %o fails the test that sent it", async (route, parameters, complaint) => {
  const hub = await openScenario();
  const sent = connect(hub).ask({ to: "try" }, (octokit, repository) =>
    octokit.request(route, { ...repository, ...parameters }),
  );
  await expect(sent).rejects.toMatchObject({ kind: "invalid" });
  await expect(hub.close()).rejects.toThrow(complaint);
});

test("a pull request's checkout is one merge commit, and a private repository gives more only to a token", async () => {
  const hub = await startScenario({ files: { "a.txt": "a" } });
  const pull = hub.openPullRequest({ "b.txt": "b" });
  const base = hub.commit({ "c.txt": "c" });
  const dir = join(hub.root, "checkout");
  checkOut(hub.github, hub.events.pullRequest(pull), dir);
  expect(git(dir, "ls-files")).toBe("a.txt\nb.txt\nc.txt");
  expect(git(dir, "rev-list", "--count", "HEAD")).toBe("1");
  expect(git(dir, "cat-file", "-p", "HEAD")).toContain(`parent ${base}\nparent ${hub.head(pull)}`);

  hub.github.private = true;
  const env = cleanEnvironment(dir, { GIT_TERMINAL_PROMPT: "0", GIT_CONFIG_NOSYSTEM: "1" });
  const fetchBase = (...options: string[]) =>
    promisify(execFile)("git", [...options, "fetch", "--depth=1", "origin", base], { cwd: dir, env });
  await expect(fetchBase()).rejects.toThrow("could not read Username");
  const credential = btoa(`x-access-token:${hub.github.issueToken({ contents: "read" })}`);
  await fetchBase("-c", `http.${hub.github.serverUrl}/.extraheader=authorization: basic ${credential}`);
  expect(git(dir, "cat-file", "-t", base)).toBe("commit");
});

test("the log is read as a runner reads it", () => {
  const log = [
    "  ::error file=a%2Cb,line=3::one%0Atwo",
    "text ::warning::is no command",
    "text ##[warning]is one",
    "::stop-commands::token",
    "::add-mask::ignored",
    "::token::",
    "::notice::last",
  ];
  expect(readCommands(log.join("\n"))).toEqual([
    { name: "error", properties: { file: "a,b", line: "3" }, message: "one\ntwo" },
    { name: "warning", properties: {}, message: "is one" },
    { name: "notice", properties: {}, message: "last" },
  ]);
});
