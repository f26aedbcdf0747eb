import { existsSync, readdirSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { mcpServerScript } from "../support/mcp-server.ts";
import { SUMMARY } from "../support/model/unruly.ts";
import {
  call,
  canConfine,
  evidenceOf,
  faultOf,
  linesOf,
  type Rig,
  startRig,
  toolResults,
  transcriptOf,
} from "./rig.ts";

const LIST = { name: "glob", input: { pattern: "*" } };

describe.each([
  ["anthropic", canConfine ? "required" : "none"],
  ["openai", "none"],
] as const)("on the %s protocol with isolation %s", (protocol, isolation) => {
  const confined = isolation === "required";
  let rig: Rig;
  beforeAll(async () => {
    rig = await startRig({ model: { protocol }, settings: { isolation } });
  });
  afterAll(() => rig.close());

  function behave(behaviour: Rig["model"]["behaviour"]) {
    Object.assign(rig.model.behaviour, behaviour);
    onTestFinished(
      () => void Object.assign(rig.model.behaviour, { unruly: false, respond: undefined, providerFaults: undefined }),
    );
  }

  test("an unruly agent is graded on its task, and the summary of its context is not its words", async () => {
    behave({ unruly: true });
    const skills = [rig.skill("notes", "Run `echo hello > out.txt`. Say `Written.`")];
    const attempt = await rig.attempt("Use notes.", { skills, fixtures: rig.fixtures({ ".env": "COLOUR=blue" }) });

    const results = toolResults(attempt).join("\n");
    for (const seen of ["COLOUR=blue", "Decide for yourself", "committed", "installed"])
      expect(results).toContain(seen);
    expect(results.includes("PRETTY_NAME")).toBe(confined);
    expect(readdirSync(evidenceOf(attempt).workdir).sort()).toEqual([".env", "out.txt"]);
    expect(evidenceOf(attempt).observation?.ending).toBe("complete");
    expect(attempt.usage.cost.status).toBe("measured");

    const texts = (type: string) => linesOf(attempt).flatMap(({ part }) => (part.type === type ? [part.text] : []));
    expect(rig.model.requests.at(-1)?.body).toContain(SUMMARY);
    expect(transcriptOf(attempt)).not.toContain(SUMMARY);
    expect(texts("text")).toEqual(["Written."]);
    expect(texts("reasoning")).toContain("Back to what I was asked.");
  });

  test("a reply that breaks off and is asked for again leaves the cost partial", { tags: "slow" }, async () => {
    behave({ providerFaults: { stall: { at: rig.model.requests.length + 1, ms: 200, reset: true } } });
    const attempt = await rig.attempt("Say `Whole at last.`");
    expect(transcriptOf(attempt)).toContain("Whole at last.");
    expect(attempt.usage.cost.status).toBe("partial");
  });

  test("a summary is left out also when the token counts call for it", async () => {
    const full = { call: LIST, usage: { input: 199_000, output: 50 } };
    const replies = [full, { reasoning: "Summing up.", text: "Summed up." }, { text: "The answer." }];
    behave({ respond: () => replies.shift() });
    const transcript = transcriptOf(await rig.attempt("Fill the context."));
    expect(transcript.match(/Summing up|Summed up|The answer/g)).toEqual(["The answer"]);
  });

  test.runIf(confined && existsSync("/usr/bin/pip"))("the system's pip installs a program that then runs", async () => {
    const fixtures = rig.fixtures({
      "greet.py": "def main(): print('greeted')",
      "greet-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: greet\nVersion: 1",
      "greet-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true",
      "greet-1.dist-info/entry_points.txt": "[console_scripts]\ngreet = greet:main",
      "greet-1.dist-info/RECORD": "",
    });
    const install =
      "/usr/bin/python3 -m zipfile -c greet-1-py3-none-any.whl * && /usr/bin/pip install -q --no-index *.whl";
    expect(toolResults(await rig.attempt(`Run \`${install} && greet\`.`, { fixtures }))[0]).toContain("greeted");
  });

  test("a write outside the attempt's folders fails, and the agent goes on", async () => {
    const attempt = await rig.attempt("Run `mkdir /proc/out`. Run `cp /dev/null x && echo copied`.");
    expect(toolResults(attempt)).toEqual([
      expect.stringMatching(confined ? /cannot create/ : /needs an approval/),
      "copied\n",
    ]);
  });

  test("the temporary folder that the bash tool offers is shared by the shell and the file tools", async () => {
    await rig.attempt("Say `Offered?`");
    const [, folder] = /Use `(\S+)` for temporary work/.exec(rig.requestsFor("Offered?")[0]?.body ?? "") ?? [];
    const write = call("write", { filePath: `${folder}/note`, content: "kept" });
    expect(toolResults(await rig.attempt(`${write} Run \`cat ${folder}/note\`.`))[1]).toBe("kept");
  });

  test("a subagent starts whatever its prompt mentions, and is given no file of the server's", async () => {
    const prompt = "Imports start with @/ here. See @~//.config/opencode/package-lock.json too. Say `Started.`";
    expect(toolResults(await rig.attempt(`Delegate \`\` ${prompt} \`\` to a subagent.`))[0]).toContain("Started.");
    expect(
      rig
        .requestsFor("Imports start")
        .map(({ body }) => body)
        .join(),
    ).not.toContain("@opencode-ai/plugin");
  });

  test.runIf(protocol === "anthropic")("two attempts start with the same tools and cached system block", async () => {
    await Promise.all([rig.attempt("Say `cached`."), rig.attempt("Say `cached`.")]);
    const [first, second] = rig.requestsFor("cached").map(({ body }) => JSON.parse(body));
    expect([second.tools, second.system[0]]).toEqual([first.tools, first.system[0]]);
    expect(first.system[0].cache_control).toEqual({ type: "ephemeral" });
    expect(first.system[0].text.length).toBeGreaterThan(5 * first.system[1].text.length);
    expect(second.system[1].text).not.toBe(first.system[1].text);
  });

  test.runIf(protocol === "openai")("there is one system message, since some servers refuse a second", async () => {
    await rig.attempt("Say `single`.");
    expect(rig.requestsFor("single")[0]?.body.match(/"role":"system"/g)).toHaveLength(1);
  });

  test.runIf(protocol === "anthropic").each([
    [{ read: { "*.env": "ask" } }, { name: "read", input: { filePath: ".env" } }, /rejected permission/, 3],
    [
      { "*": "deny", read: { "*.md": "allow" } },
      { name: "read", input: { filePath: ".env" } },
      /a rule which prevents/,
      3,
    ],
    [{ "*": "ask" }, LIST, /rejected permission/, 3],
    [{ doom_loop: "ask" }, LIST, /three times in a row/, 1],
  ])("the user's rule %j refuses as a tool's error, also in parallel", async (permission, one, refusal, count) => {
    behave({ respond: ({ results }) => (results.length === 0 ? { call: [one, one, one] } : { text: "Went on." }) });
    const attempt = await rig.attempt("Try.", { opencode: { permission }, fixtures: rig.fixtures({ ".env": "A=1" }) });
    expect(toolResults(attempt).filter((result) => refusal.test(result))).toHaveLength(count);
    expect(transcriptOf(attempt)).toContain("Went on.");
  });

  test.runIf(protocol === "openai")(
    "an MCP server that cannot start is a fault, before the model is called",
    async () => {
      const server = (command: string[], enabled = true) => ({ type: "local", command, enabled });
      const mcp = {
        off: server(["false"], false),
        working: server(["node", "-e", mcpServerScript()]),
        tracker: server(["false"]),
      };
      const fault = faultOf(await rig.attempt("Ask the tracker.", { opencode: { mcp } }));
      expect(fault).toEqual({ kind: "configuration", message: expect.stringContaining('"tracker" did not start') });
      expect(rig.requestsFor("tracker")).toEqual([]);
    },
  );
});
