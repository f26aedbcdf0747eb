import { split } from "shlex";
import { messageOf } from "../../model/problem.ts";
import { plainRelativePath } from "../../system/confined-path.ts";
import { countNewlines } from "../../system/text-lines.ts";
import { type GradingContext, quoted } from "../check-kind.ts";
import { readCheckedFile } from "../checked-file.ts";
import { runJq } from "../json/jq.ts";
import { printf } from "./printf.ts";

export type Stage =
  | { program: "printf"; output: string }
  | { program: "wc" }
  | { program: "jq"; options: string[]; filter: string; file?: string };

const MAX_STAGES = 4;
const LONG_JQ_OPTIONS = new Map([
  ["--compact-output", "-c"],
  ["--exit-status", "-e"],
  ["--join-output", "-j"],
  ["--null-input", "-n"],
  ["--raw-output", "-r"],
  ["--slurp", "-s"],
  ["--raw-input", "-R"],
]);
/** Builtins that reach beyond the one input. A field, variable or key of the same name is none of them. */
const OUTREACH = /\$ENV\b|(?<![\w.$])(?:env|inputs?|debug|include|import|stderr|halt)\b(?!\s*:)/;

/** Parses a command of the safe grammar, which runs without a shell. Otherwise says why it is not one. */
export function parsePipeline(command: string): { stages: Stage[] } | { refused: string } {
  try {
    const stages = splitStages(command);
    if (stages.length > MAX_STAGES) throw new Error(`it has more than ${MAX_STAGES} stages`);
    return { stages: stages.map((stage, index) => parseStage(split(stage), index, stages.length)) };
  } catch (error) {
    return { refused: messageOf(error) };
  }
}

function splitStages(command: string): string[] {
  const stages: string[] = [];
  let [start, quote] = [0, ""];
  for (let at = 0; at < command.length; at++) {
    const character = command.charAt(at);
    if (character === "\\" && quote !== "'") at++;
    else if (quote !== "'" && command.startsWith("$(", at)) throw new Error(`it has ${quote ? "a" : "an unquoted"} $(`);
    else if (quote !== "") quote = character === quote ? "" : quote;
    else if (character === "'" || character === '"') quote = character;
    else if (";<>&`".includes(character)) throw new Error(`it has an unquoted ${character}`);
    else if (character === "|") {
      stages.push(command.slice(start, at));
      start = at + 1;
    }
  }
  if (quote !== "") throw new Error(`a ${quote} is not closed`);
  return [...stages, command.slice(start)];
}

function parseStage([program, ...words]: string[], index: number, count: number): Stage {
  switch (program) {
    case undefined:
      throw new Error("it has an empty stage");
    case "jq":
      return parseJq(words, index);
    case "printf": {
      const [format, ...values] = words;
      if (index > 0 || format === undefined) throw new Error("`printf` must come first, with a format");
      return { program, output: printf(format, values) };
    }
    case "wc":
      if (words.join(" ") === "-l" && index > 0 && index === count - 1) return { program };
      throw new Error("`wc` must be exactly `wc -l`, at the end of a pipeline");
    default:
      throw new Error(`${quoted(program)} is not jq, printf or wc -l`);
  }
}

function parseJq(words: string[], index: number): Stage {
  const filterAt = words.findIndex((word) => !word.startsWith("-"));
  const [filter, file, ...rest] = filterAt < 0 ? [] : words.slice(filterAt);
  if (filter === undefined || rest.length > 0) throw new Error("`jq` takes options, one filter and at most one file");
  const options = words.slice(0, filterAt).flatMap(parseJqOption);
  const builtin = OUTREACH.exec(filter.replace(/"(?:[^"\\]|\\.)*"/gs, '""'));
  if (builtin) throw new Error(`its jq filter uses \`${builtin[0]}\``);
  if (file === undefined || (file === "-" && index > 0)) return { program: "jq", options, filter };
  if (/\*|\$\{?[A-Z]/.test(file)) throw new Error(`${quoted(file)} holds a glob or a variable`);
  if (file.startsWith("-") || plainRelativePath(file) === undefined) {
    throw new Error(`${quoted(file)} is not a relative path inside the workdir`);
  }
  return { program: "jq", options, filter, file };
}

function parseJqOption(word: string): string[] {
  const short = LONG_JQ_OPTIONS.get(word) ?? word;
  if (!/^-[cejnrsR]+$/.test(short)) throw new Error(`${quoted(word)} is not one of jq's -c -e -j -n -r -s -R`);
  return [...short.slice(1)].map((letter) => `-${letter}`);
}

/** What a command gave to test, or why it gave nothing that may be tested. */
export type CommandResult = { output: string } | { failure: string };

/** A stage that fails ends the pipeline, so that `wc -l` cannot count a missing file as 0 lines. */
export async function runPipeline(stages: readonly Stage[], context: GradingContext): Promise<CommandResult> {
  let piped = "";
  for (const stage of stages) {
    if (stage.program === "printf") piped = stage.output;
    else if (stage.program === "wc") piped = `${countNewlines(piped)}\n`;
    else {
      const input = stage.file === undefined ? { text: piped } : readCheckedFile(context, stage.file);
      if ("absent" in input) return { failure: input.absent };
      const { stdout, error } = await runJq(input.text, stage.filter, stage.options);
      if (error !== undefined) return { failure: `jq failed: ${error}` };
      piped = stdout;
    }
  }
  return { output: piped };
}
