import { expect, test } from "vitest";
import { connectGitHub } from "../../src/github/client.ts";
import { canWrite } from "../../src/github/comments.ts";
import { getPullRequest } from "../../src/github/pull-requests.ts";
import { startScenario } from "../support/github/scenario.ts";
import type { Fault } from "../support/github/server.ts";
import { connect } from "./connection.ts";

const inAnHour = String(Math.round(Date.now() / 1000) + 3600);

test.each<[string, Fault, string, number]>([
  ["a bad token", { status: 401 }, "permission", 1],
  ["a missing permission", { status: 403 }, "permission", 1],
  ["something missing", { status: 404 }, "not_found", 1],
  ["a refused request", { status: 422 }, "invalid", 1],
  ["a lasting outage", { status: 503, message: "<html>\n".repeat(999) }, "unavailable", 3],
  [
    "a rate limit that lasts an hour",
    {
      status: 403,
      message: "API rate limit exceeded",
      headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": inAnHour },
    },
    "rate_limit",
    1,
  ],
])("%s is a typed failure on one short line, retried only if that can help", async (_, fault, kind, calls) => {
  const hub = await startScenario();
  hub.github.fail("pulls/get", fault);
  await expect(getPullRequest(connect(hub), 1)).rejects.toMatchObject({
    kind,
    message: expect.stringMatching(/^Could not read pull request #1: GitHub answered \d{3} .{1,400}$/),
  });
  expect(hub.github.calls("pulls/get")).toBe(calls);
});

test.each<Fault>([
  { status: 502 },
  { status: 403, message: "You have exceeded a secondary rate limit", headers: { "retry-after": "1" } },
])("a passing $status is waited out", async (fault) => {
  const hub = await startScenario();
  hub.openPullRequest({});
  hub.github.fail("pulls/get", { ...fault, times: 1 });
  expect(await getPullRequest(connect(hub), 1)).toMatchObject({ number: 1 });
});

test("requests go through the runner's proxy client when a proxy is set", async () => {
  const hub = await startScenario();
  hub.openPullRequest({});
  expect(await getPullRequest(connect(hub, { env: { https_proxy: hub.github.url } }), 1)).toMatchObject({ number: 1 });
});

test("without a token or an API address nothing is sent", async () => {
  const hub = await startScenario();
  const { env } = connect(hub);
  await expect(getPullRequest(connectGitHub({ token: "", env }), 1)).rejects.toThrow("the token is empty");
  expect(() => connectGitHub({ token: "t", env: { ...env, GITHUB_API_URL: "" } })).toThrow("GITHUB_API_URL is not set");
  expect(hub.github.requests).toEqual([]);
});

test("only admin and write permission count, and each person is looked up once", async () => {
  const hub = await startScenario();
  const github = connect(hub, { permissions: {} });
  const people = ["admin", "maintainer", "stranger", "", "maintainer"];
  expect(await Promise.all(people.map((login) => canWrite(github, login)))).toEqual([true, true, false, false, true]);
  expect(hub.github.calls("repos/get-collaborator-permission-level")).toBe(3);
});

test("a permission that cannot be looked up is a failure, not a no", async () => {
  const hub = await startScenario();
  hub.github.fail("repos/get-collaborator-permission-level", { status: 403 });
  await expect(canWrite(connect(hub), "maintainer")).rejects.toMatchObject({ kind: "permission" });
});

test("a failure leaves no count behind that would lengthen the pauses of later requests", async () => {
  const github = connect(await startScenario());
  await expect(getPullRequest(github, 1)).rejects.toMatchObject({ kind: "not_found" });
  const shared = await github.ask({ to: "look" }, async (octokit) => octokit.request.endpoint.DEFAULTS.request);
  expect(shared).not.toHaveProperty("retryCount");
});
