import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { capSpending } from "../../src/schedule/spending.ts";
import { faultOf, startRig } from "../agent/rig.ts";
import { caseFile, openProject, skillFile } from "../support/project.ts";

const GREET = skillFile("greet", "Say `hello`.");
const KEY = "made-up-provider-key";
const pointedAt = (provider: string, baseURL: string) => ({
  OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { [provider]: { options: { baseURL } } } }),
});

test.each(["anthropic", "openai"] as const)(
  "16 cases pass through a token limit, an outage and a stall on the %s protocol, and the waits are not their time",
  async (protocol) => {
    const cases = Array.from({ length: 16 }, (_, index) => caseFile("greet", `case-${index}`));
    const providerFaults = {
      tokenLimit: { tokens: 3000, perMs: 1000 },
      outage: { from: 4, ms: 20_000 },
      stall: { at: 1, ms: 500 },
    };
    const project = await openProject(Object.assign({ ...GREET }, ...cases), { protocol, providerFaults });
    const run = await project.json(["run", "--all", "--strict"], { EVAL_MAX_SECONDS: "19" });
    expect(run).toMatchObject({ code: 0, summary: { pass: 16 }, spend: { status: "measured" } });
    expect(project.model.attempts()).toBe(16);
  },
);

test("a model newer than the catalogue works, and counts against a run's budget", async () => {
  const rig = await startRig({
    env: ({ url }) => ({ ...pointedAt("anthropic", url), ANTHROPIC_API_KEY: KEY }),
    model: { key: KEY },
  });
  onTestFinished(rig.close);
  const listed = await rig.attempt("Listed", { model: "anthropic/claude-sonnet-5-5" });
  const newer = await rig.attempt("Newer", { model: "anthropic/claude-sonnet-9" });
  expect([faultOf(listed), faultOf(newer)]).toEqual([undefined, undefined]);
  const [old, sent] = rig.model.requests.map(({ body }) => JSON.parse(body));
  expect(sent).toMatchObject({ model: "claude-sonnet-9", max_tokens: old.max_tokens });
  expect(sent.temperature).toBeUndefined();

  expect(newer.usage.cost).toMatchObject({ status: "unavailable", usd: null });
  const budget = capSpending(listed.usage.cost.usd ?? Number.POSITIVE_INFINITY);
  budget.record(newer.usage.cost, "");
  expect(budget.refusal()).toContain("used up");
});

test("a judge that looks new, and that its provider does not know, is ERROR before the agent runs", async () => {
  const checks = [{ kind: "llm_judge", rubric: "It greets.", judge_model: "anthropic/claude-sonnet-55" }];
  const project = await openProject(
    { ...GREET, ...caseFile("greet", "a", { checks }) },
    { key: KEY, respond: ({ model }) => (model === "claude-sonnet-55" ? { status: 404 } : undefined) },
  );
  const variables = { ...pointedAt("anthropic", project.model.url), ANTHROPIC_API_KEY: KEY };
  const run = await project.json(["run", "--all", "--model=anthropic/claude-sonnet-5-5"], variables);
  expect(run).toMatchObject({ code: 13, byId: { a: { not_run: expect.stringContaining("unknown or retired") } } });
  expect(project.model.attempts()).toBe(0);
});

test("GEMINI_API_KEY alone reaches the provider", async () => {
  const rig = await startRig({ env: ({ url }) => ({ ...pointedAt("google", url), GEMINI_API_KEY: KEY }) });
  onTestFinished(rig.close);
  // The scripted model does not speak this protocol, but without a key no request would be made.
  expect(faultOf(await rig.attempt("Hi", { model: "google/gemini-2.5-flash" }))?.message).toContain("answered 404");
});

test("GEMINI_API_KEY reaches its provider on a server that also has a subscription's login", async () => {
  const login = { type: "oauth", access: "made-up-access", refresh: "made-up-refresh", expires: 4e12 };
  const rig = await startRig({
    files: { "home/.local/share/opencode/auth.json": JSON.stringify({ anthropic: login }) },
    env: ({ url }) => ({ ...pointedAt("google", url), GEMINI_API_KEY: KEY }),
  });
  onTestFinished(rig.close);
  const opencode = { agent: { general: { model: "anthropic/claude-sonnet-5-5" } } };
  const attempt = await rig.attempt("Hi", { model: "google/gemini-2.5-flash", opencode });
  expect(faultOf(attempt)?.message).toContain("answered 404");
});

test("Bedrock without credentials stops the run", async () => {
  const project = await openProject({ ...GREET, ...caseFile("greet", "a"), ...caseFile("greet", "b") });
  const variables = { ...pointedAt("amazon-bedrock", project.model.url), AWS_EC2_METADATA_DISABLED: "true" };
  const model = "--model=amazon-bedrock/anthropic.claude-sonnet-5-5";
  const run = await project.json(["run", "--all", "--concurrency=1", model], variables);
  expect(run.notices).toContainEqual({ level: "error", message: expect.stringMatching(/run stopped.*credentials/) });
  expect(run.summary).toMatchObject({ error: 2, not_run: 1 });
});

test.each([
  ["amazon-bedrock", /AWS_SECRET_ACCESS_KEY: \$\{\{ secrets\..*\n +AWS_REGION: \$\{\{ vars\./],
  ["google-vertex", /GOOGLE_VERTEX_PROJECT: \$\{\{ vars\./],
  ["github-copilot", /GITHUB_TOKEN: \$\{\{ secrets\.MODEL_GITHUB_TOKEN/],
])("init passes the catalogue's variables for %s", async (provider, lines) => {
  const project = await openProject(GREET);
  await project.run(["init", `--model=${provider}/some-model`]);
  expect(readFileSync(join(project.dir, ".github/workflows/evals.yml"), "utf8")).toMatch(lines);
});

test("a reply that stops halfway is the provider's fault, and a 413 is not worth another attempt", async () => {
  const rig = await startRig({
    model: { providerFaults: { stall: { at: 1 } }, fail: { status: 413, from: 2 } },
    env({ url }) {
      const options = { baseURL: url, apiKey: "{env:SCRIPTED_API_KEY}", chunkTimeout: 2000 };
      const provider = { scripted: { npm: "@ai-sdk/openai-compatible", options, models: { model: {} } } };
      return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider }) };
    },
  });
  onTestFinished(rig.close);
  expect(faultOf(await rig.attempt("Stalls"))).toEqual({
    kind: "provider",
    message: "The provider sent nothing for 2 s.",
  });
  expect(faultOf(await rig.attempt("Too large"))?.kind).toBe("limit");
});
