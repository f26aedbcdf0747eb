import { lstatSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { TurnOutcome } from "../../model/agent.ts";
import type { Price } from "../../model/settings.ts";
import { sumUsage, type Usage, unknownUsage } from "../../model/usage.ts";
import { readText } from "../../system/files.ts";
import type { ProcessResult } from "../../system/process/process.ts";
import { describeExit, failure, lastWords } from "../fault.ts";
import { judgeService } from "../judge-service.ts";
import type { Runner } from "../runner.ts";
import { usageOfStep } from "../usage.ts";

const Figure = z.number().nonnegative().nullish();
const ReportedUsage = z.object({ input_tokens: Figure, output_tokens: Figure, cost_usd: Figure });

/** Linux refuses to start a program with a variable of 128 KB. */
const LONGEST_VARIABLE = 100_000;

/** Runs any program as the agent, once for each turn. Its stdout is the transcript. */
export const command: Runner<{ command: string }> = {
  config: z.object({
    command: z.string().min(1).describe("The shell command that acts as the agent."),
    hides_front_matter: z
      .boolean()
      .optional()
      .describe(
        "`true` if its model is not shown a skill's `version`, `metadata` and the like, so that an edit of those needs no attempt.",
      ),
  }),
  example: "{ command: ./agent.sh }",
  callsModel: false,
  version: async () => "none",
  async open({ request: { runner, model, temperature }, workspace, sandbox, record, runtime }) {
    const promptFile = join(workspace.tmp, "prompt.txt");
    const usageFiles: string[] = [];
    return {
      async send(prompt, signal) {
        // Never through a link that the agent has left there.
        rmSync(promptFile, { force: true });
        writeFileSync(promptFile, prompt, { flag: "wx" });
        const usageFile = join(workspace.tmp, `usage-${usageFiles.length + 1}.json`);
        usageFiles.push(usageFile);
        const variables = {
          ...(Buffer.byteLength(prompt) < LONGEST_VARIABLE && { EVAL_PROMPT: prompt }),
          ...(model !== "none" && { EVAL_MODEL: model }),
          ...(temperature !== undefined && { EVAL_TEMPERATURE: String(temperature) }),
          EVAL_PROMPT_FILE: promptFile,
          EVAL_TURN: String(usageFiles.length),
          EVAL_SKILLS_DIR: workspace.skills,
          EVAL_USAGE_FILE: usageFile,
        };
        return outcomeOf(await sandbox.run(runner.command, { variables, input: prompt, signal, onStdout: record }));
      },
      async close() {
        return sumUsage(usageFiles.map((file) => readUsage(file, model, judgeService.knownPrice(model, runtime))));
      },
    };
  },
};

function outcomeOf({ exitCode, stderr }: ProcessResult): TurnOutcome {
  if (exitCode === 0) return { ending: "complete" };
  const hint = /No such file|not found|Cannot find module/.test(stderr)
    ? " It sees only its fixtures, its skills and the system's programs, so give a script of yours as a fixture."
    : "";
  return failure("crash", `The command ${describeExit(exitCode)}${lastWords(stderr)}${hint}`);
}

function readUsage(file: string, model: string, price: Price | undefined): Usage {
  const unreported = unknownUsage("the command reported no usage");
  if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return unreported;
  try {
    const { input_tokens: input, output_tokens: output, cost_usd } = ReportedUsage.parse(JSON.parse(readText(file)));
    const rest = { reasoning: 0, cache: { read: 0, write: 0 } };
    const isCounted = typeof input === "number" && typeof output === "number";
    const usage = isCounted ? usageOfStep(model, { tokens: { input, output, ...rest }, cost: 0 }, price) : unreported;
    return typeof cost_usd === "number" ? { ...usage, cost: { status: "measured", usd: cost_usd } } : usage;
  } catch {
    return unknownUsage(
      "EVAL_USAGE_FILE is not a JSON object with the numbers input_tokens, output_tokens and cost_usd",
    );
  }
}
