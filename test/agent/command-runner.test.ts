import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { watchOpenedFiles } from "../../src/agent/workspace/opened-files.ts";
import type { AgentRequest } from "../../src/model/agent.ts";
import { scratchDir } from "../support/scratch.ts";
import { canConfine, evidenceOf, faultOf, NEVER, type Rig, startRig, transcriptOf, workFile } from "./rig.ts";

vi.mock("../../src/agent/workspace/opened-files.ts", { spy: true });

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({
    env: () => ({ VENDOR_KEY: "the-vendor-key" }),
    settings: { env: { KEY_FOR_COMMAND: "{env:VENDOR_KEY}" }, prices: { "a/priced": { input: 1, output: 2 } } },
  });
});
afterAll(() => rig.close());

function run(command: string, request: Partial<AgentRequest> = {}) {
  return rig.attempt("Say 'hi' $(id)", { runner: { name: "command", command }, model: "none", ...request });
}

describe("a command as the agent", () => {
  test("gets the prompt, the workdir and the skills, and its output is the transcript", async () => {
    const command =
      'cat - "$EVAL_PROMPT_FILE" in; echo "$EVAL_PROMPT"; ls "$EVAL_SKILLS_DIR" > "$EVAL_WORKDIR/out"; echo no >&2';
    const attempt = await run(command, { skills: [rig.skill("greet", "")], fixtures: rig.fixtures({ in: "|" }) });
    expect(transcriptOf(attempt)).toBe("Say 'hi' $(id)Say 'hi' $(id)|Say 'hi' $(id)\n");
    expect(workFile(attempt, "out")).toBe("greet\n");
    expect(evidenceOf(attempt).observation).toMatchObject({ runner: "command", ending: "complete" });
    expect(rig.model.requests).toEqual([]);
  });

  test.runIf(canConfine)("can open its streams by name, as can a set-up command", async () => {
    const scripts = { commands: ["echo noted > /dev/stderr"] };
    const attempt = await run("echo no > /dev/stderr && cat /dev/stdin > /dev/stdout; sleep 600 &", { scripts });
    expect(transcriptOf(attempt)).toBe("Say 'hi' $(id)");
  });

  test.runIf(canConfine)("keeps a long answer of a Node program that exits at once", async () => {
    const attempt = await run(`node -e 'console.log("x".repeat(200_000)); process.exit()'`);
    expect(transcriptOf(attempt).length).toBe(200_001);
  });

  test("gets a prompt that is too long for a variable", async () => {
    const attempt = await run('wc -c | tr -d " "', { prompt: "x".repeat(300_000) });
    expect(transcriptOf(attempt)).toBe("300000\n");
  });

  test("gets a host's variable only where the config asks, never where a case does", async () => {
    const attempt = await run('echo "$KEY_FOR_COMMAND|$VENDOR_KEY|$WANTED"', { env: { WANTED: "{env:VENDOR_KEY}" } });
    expect(transcriptOf(attempt)).toBe("the-vendor-key||{env:VENDOR_KEY}\n");
  });

  const report = (json: string) => `echo '${json}' > "$EVAL_USAGE_FILE"`;
  test.each([
    ["true", "none", null, null],
    [report('{"input_tokens":10,"output_tokens":5,"cost_usd":0.5}'), "none", 10, 0.5],
    [report('{"input_tokens":1000000,"output_tokens":1000000}'), "a/priced", 1_000_000, 3],
    [report('{"input_tokens":10,"output_tokens":5}'), "none", 10, null],
    [report('{"input_tokens":10,"output_tokens":5,"cost_usd":null}'), "none", 10, null],
    [report('{"input_tokens":null,"output_tokens":null,"cost_usd":0.5}'), "none", null, 0.5],
    [report('{"cost_usd":-1}'), "none", null, null],
    ['mkfifo "$EVAL_USAGE_FILE"', "none", null, null],
  ])("has only the usage that it reports: %s", async (command, model, input_tokens, usd) => {
    expect((await run(command, { model })).usage).toMatchObject({ tokens: { input_tokens }, cost: { usd } });
  });

  test("keeps what it spent when the harness fails after its turn", async () => {
    const list = () => Promise.reject(new Error("The worker has gone."));
    vi.mocked(watchOpenedFiles).mockResolvedValueOnce({ beginLoading: () => () => {}, list });
    const attempt = await run(report('{"cost_usd":0.5}'));
    expect(attempt).toMatchObject({ fault: { kind: "infrastructure" }, usage: { cost: { usd: 0.5 } } });
  });

  test.each([
    ["echo partial; echo bad >&2; exit 3", {}, "crash", "code 3: bad"],
    ["kill -KILL $$", {}, "crash", "was killed"],
    ["./agent.py", {}, "crash", "as a fixture"],
    ["sleep 600", { timeoutMs: 200 }, "timeout", "0.2 s"],
    ["cat /dev/zero", {}, "limit", "256 MB"],
  ])("is broken by `%s`", async (command, request, kind, text) => {
    const attempt = await run(command, request);
    expect(faultOf(attempt)).toEqual({ kind, message: expect.stringContaining(text) });
    await attempt.release();
  });
});

test("a check's command runs in the workdir with none of the config's or the host's variables", async () => {
  const command = 'cat note; echo "$KEY_FOR_COMMAND$VENDOR_KEY"; echo oops >&2; exit 4';
  const output = await rig.agent.shell(command, scratchDir({ note: "kept" }), NEVER);
  expect(output).toEqual({ stdout: "kept\n", stderr: "oops\n", exitCode: 4, timedOut: false });
});
