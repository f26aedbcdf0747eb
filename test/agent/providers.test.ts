import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { createAgent } from "../../src/agent/agent.ts";
import { readUserSetup } from "../../src/agent/opencode/providers/user-config.ts";
import { listFiles } from "../../src/evidence/digest.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { caseFile, openProject, skillFile } from "../support/project.ts";
import { cleanEnvironment, scratchDir } from "../support/scratch.ts";
import { faultOf, NEVER, startRig } from "./rig.ts";

const custom = (options: object = {}) => ({
  npm: "@ai-sdk/openai-compatible",
  options: { baseURL: "http://127.0.0.1:9/v1", apiKey: "{env:MY_KEY}", ...options },
  models: { m: {} },
});

/** Nothing here calls a model. */
function setUp(files: Record<string, string>, extra: Record<string, string> = {}, configRoot?: string) {
  const dir = scratchDir({ "project/.opencode/eval-harness.yaml": "{}", ...files });
  const host = {
    cwd: join(dir, "project"),
    env: cleanEnvironment(join(dir, "home"), extra),
    signal: NEVER,
    notify() {},
  };
  const settings = loadSettings(host, {}, { configRoot: configRoot && join(dir, configRoot) });
  return { agent: createAgent(settings, host), read: () => readUserSetup(settings, host.env) };
}

describe("the user's set-up", () => {
  test("is merged in OpenCode's order, as people save it, with references filled in", () => {
    const global = { model: "a/global", provider: { a: custom({ apiKey: "{file:key.txt}" }) }, mcp: { private: {} } };
    const { read } = setUp(
      {
        "home/.config/opencode/opencode.json": JSON.stringify(global),
        "home/.config/opencode/key.txt": 'key "from" file\r\n',
        "project/opencode.jsonc": '\uFEFF{\r\n // ours\r\n "model": "a/{env:WHICH}",\r\n}',
        "project/.opencode/opencode.json": "",
      },
      { WHICH: "project", OPENCODE_CONFIG_CONTENT: '{"provider":{"a":{"options":{"timeout":5}}}}' },
    );
    expect(read()).toMatchObject({
      model: "a/project",
      providers: { a: custom({ apiKey: 'key "from" file', timeout: 5 }) },
    });
    expect(JSON.stringify(read())).not.toContain("mcp");
  });

  test("takes the project's providers from the trusted tree, not from the one under test", () => {
    const at = (baseURL: string) => JSON.stringify({ provider: { a: custom({ baseURL }) } });
    const { read } = setUp({ "project/opencode.json": at("head"), "base/opencode.json": at("base") }, {}, "base");
    expect(read().providers).toMatchObject({ a: { options: { baseURL: "base" } } });
  });

  test("is refused with its file and line when it is not JSON, and is not quoted", async () => {
    const { agent } = setUp({ "project/opencode.json": '{\n"apiKey": sk-unquoted-key\n}' });
    const fault = await agent.unusableReason("a/m");
    expect(fault).toEqual({ kind: "configuration", message: expect.stringMatching(/opencode\.json:2: /) });
    expect(fault?.message).not.toContain("sk-");
  });

  test("names the variable of a key that is empty", async () => {
    const files = { "project/opencode.json": JSON.stringify({ provider: { a: custom() } }) };
    expect(await setUp(files, { MY_KEY: "" }).agent.unusableReason("a/m")).toEqual({
      kind: "authentication",
      message: expect.stringContaining("MY_KEY"),
    });
    expect(await setUp(files, { MY_KEY: "k" }).agent.unusableReason("a/m")).toBeUndefined();
  });

  test("gives each of its keys for redaction, but no placeholder", () => {
    const provider = {
      a: custom({ apiKey: "literal-key-1", headers: { "x-gateway": "id {env:GATE}", "x-title": "Our project" } }),
      local: custom({ apiKey: "ollama" }),
    };
    const auth = { b: { type: "oauth", access: "access-token-1", refresh: "refresh-token-1" } };
    const { agent } = setUp(
      {
        "project/opencode.json": JSON.stringify({ provider }),
        "home/.local/share/opencode/auth.json": JSON.stringify(auth),
      },
      { GATE: "gateway-key-1", GITHUB_TOKEN: "job-token-1", USE_AUTH: "true" },
    );
    const serverPassword = expect.stringMatching(/^[0-9a-f]{48}$/);
    const keys = ["job-token-1", "literal-key-1", "access-token-1", "refresh-token-1", "gateway-key-1"];
    expect(agent.secrets()).toEqual([...keys, serverPassword]);
  });

  test("names no file to renew logins in, where a variable gives them", () => {
    const files = { "home/.local/share/opencode/auth.json": "{}" };
    expect(setUp(files).read().authFile).toMatch(/auth\.json$/);
    const { authFile, files: hidden } = setUp(files, { OPENCODE_AUTH_CONTENT: "{}" }).read();
    expect({ authFile, hidden }).toEqual({ authFile: undefined, hidden: [expect.stringMatching(/auth\.json$/)] });
  });

  test("has a digest that changes with an address or a permission, and not with a key or a folder", () => {
    const digest = (options: object, MY_KEY: string, config = "{}") => {
      const provider = JSON.stringify({ provider: { a: custom(options) } });
      const files = { "project/opencode.json": provider, "project/.opencode/eval-harness.yaml": config };
      return setUp(files, { MY_KEY }).agent.setupDigest("a/m");
    };
    expect(digest({}, "one")).toBe(digest({}, "two"));
    expect(digest({}, "one")).not.toBe(digest({ baseURL: "http://127.0.0.1:8/v1" }, "one"));
    const rule = (action: string) => `opencode: { permission: { bash: { "gh auth *": ${action} } } }`;
    expect(digest({}, "one", rule("allow"))).not.toBe(digest({}, "one", rule("deny")));
  });
});

test("a built-in provider is looked up once, and then priced and called as with OpenCode's whole catalogue", {
  tags: "slow",
}, async () => {
  const rig = await startRig({
    env: ({ url }) => ({
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { anthropic: { options: { baseURL: url } } } }),
      ANTHROPIC_API_KEY: "catalogue-test-key",
    }),
    model: { key: "catalogue-test-key" },
  });
  onTestFinished(rig.close);
  const model = "anthropic/claude-haiku-4-5";
  const small = await rig.attempt("Same", { model });
  // Naming a variant, even of an agent that is not used, takes the whole catalogue.
  const whole = await rig.attempt("Same", { model, opencode: { agent: { plan: { variant: "high" } } } });
  expect(small.usage.cost).toEqual({ status: "measured", usd: 0.00125 });
  expect(whole.usage).toEqual(small.usage);
  const [first, second] = rig.model.requests.map(({ body, headers }) => [
    body.replace(/(attempt|server)-\w+/g, ""),
    headers["anthropic-beta"],
  ]);
  expect(first).toEqual(second);

  const [cached, ...others] = readdirSync(rig.settings.toolCacheDir);
  expect(others).toEqual([]);
  expect(
    JSON.parse(readFileSync(join(rig.settings.toolCacheDir, cached), "utf8")).models["claude-haiku-4-5"].exact,
  ).toBe(true);
  expect(faultOf(await rig.attempt("Typo", { model: "anthropic/claude-haiku-45x" }))).toEqual({
    kind: "unknown_model",
    message: expect.stringContaining("Did you mean `claude-haiku-4-5`?"),
  });
  const keyless = createAgent(rig.settings, { ...rig.host, env: cleanEnvironment(rig.home) });
  expect(await keyless.unusableReason(model)).toEqual({
    kind: "authentication",
    message: expect.stringContaining("ANTHROPIC_API_KEY"),
  });
  await keyless.close();
});

test("a cost of 0 is free only where that price was declared, and `prices` covers an unpriced model", {
  tags: "slow",
}, async () => {
  const models = { unpriced: {}, priced: {}, free: { cost: { input: 0, output: 0 } }, cold: { temperature: false } };
  const rig = await startRig({
    env({ url }) {
      const provider = { ...custom({ baseURL: url, apiKey: "{env:SCRIPTED_API_KEY}" }), models };
      return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { a: provider, b: provider } }) };
    },
    model: { usage: { input: 1000, cached: 200, output: 50 } },
    settings: { prices: { "a/priced": { input: 10, cacheRead: 1, output: 100 } } },
  });
  onTestFinished(rig.close);
  const costOf = async (model: string) => (await rig.attempt("Hello", { model })).usage.cost;
  expect(await costOf("a/unpriced")).toEqual({
    status: "unavailable",
    usd: null,
    reason: expect.stringContaining("a/unpriced"),
  });
  expect(await costOf("a/priced")).toEqual({ status: "measured", usd: 0.0132 });
  expect(await costOf("b/free")).toEqual({ status: "measured", usd: 0 });

  await rig.attempt("Undeclared temperature", { model: "a/unpriced", temperature: 0 });
  expect(rig.requestsFor("Undeclared")[0]?.temperature).toBe(0);
  expect(faultOf(await rig.attempt("Hello", { model: "a/cold", temperature: 1 }))?.message).toContain("no temperature");
});

test("a key from auth.json is used, and is in no file of the run even when the agent says it", async () => {
  const key = "login-key-5d1e8b";
  const project = await openProject({ ...skillFile("greet", "Say `hello`."), ...caseFile("greet", "a") }, { key });
  project.model.behaviour.respond = () => ({ text: `hello ${key}` });
  const authFile = join(scratchDir({ "auth.json": JSON.stringify({ a: { type: "api", key } }) }), "auth.json");
  const config = { model: "a/m", provider: { a: custom({ baseURL: project.model.url, apiKey: undefined }) } };
  const variables = {
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    OPENCODE_AUTH_FILE: authFile,
    SCRIPTED_API_KEY: "",
  };
  const { byId } = await project.json(["run", "--all"], variables);

  expect(byId.a.status).toBe("PASS");
  const stored = listFiles(project.state)
    .map((file) => file + readFileSync(join(project.state, file), "utf8"))
    .join();
  expect(stored).toContain("hello [REDACTED]");
  expect(stored).not.toMatch(new RegExp(`${key}|auth\\.json`));
  expect(readdirSync(project.temporary)).toEqual([]);
});
