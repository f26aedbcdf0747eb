import type { Jq } from "jq-wasm/inline";
import { messageOf } from "../../model/problem.ts";
import { quoted } from "../check-kind.ts";
import { timeLimit } from "../text/time-limit.ts";

const COMPILE_ERROR = 3;
/** What `--exit-status` gives for a false result and for none. Neither is an error. */
const NOT_ERRORS = [0, 1, 4];

let loading: Promise<Jq> | undefined;

/**
 * Runs real jq in this process. Throws if the filter does not compile, or runs out of time or memory.
 * `error` says why jq gave up: invalid input, or an error in the filter while it ran.
 */
export async function runJq(input: string, filter: string, options: readonly string[]) {
  const raw = options.includes("-r") || options.includes("-j");
  const flags = options.filter((option) => option !== "-r" && option !== "-j");
  const { stdout, stderr, exitCode } = await callJq(input, filter, flags);
  if (exitCode === COMPILE_ERROR) throw new Error(`${quoted(filter)} is not a valid jq filter: ${firstError(stderr)}`);
  const lines = stdout === "" ? [] : stdout.split("\n");
  return {
    stdout: lines.map((line) => (raw ? unquote(line) : line) + lineEnd(line, options)).join(""),
    // jq's status tells only of the last input, so an error on an earlier one shows in stderr alone.
    ...((!NOT_ERRORS.includes(exitCode) || /^jq: (parse )?error/m.test(stderr)) && { error: firstError(stderr) }),
  };
}

async function callJq(input: string, filter: string, flags: string[]) {
  loading ??= import("jq-wasm/inline").then(({ loadJq }) => loadJq());
  const instance = loading;
  const jq = await instance;
  if (loading !== instance) return callJq(input, filter, flags);
  try {
    return quietly(() => timeLimit("it")(() => jq.raw(input, filter, [...flags, "--"])));
  } catch (error) {
    // An instance that was stopped half-way has a broken heap.
    loading = undefined;
    const cause = Object(error).name === "RuntimeError" ? "it ran out of memory" : messageOf(error);
    throw new Error(`jq did not finish ${quoted(filter)}: ${cause}`);
  }
}

/** Out of memory, jq's runtime prints "Aborted()" before it throws, and it has no option against that. */
function quietly<T>(call: () => T): T {
  const { error } = console;
  console.error = () => {};
  try {
    return call();
  } finally {
    console.error = error;
  }
}

// The library trims jq's output, which would lose white space of raw strings. So we ask for JSON and unquote it here.
function unquote(line: string): string {
  return line.startsWith('"') ? JSON.parse(line) : line;
}

function lineEnd(line: string, options: readonly string[]): string {
  const insideValue = line.startsWith(" ") || line === "{" || line === "[";
  return options.includes("-j") && !insideValue ? "" : "\n";
}

function firstError(stderr: string): string {
  const line = stderr.split("\n").find((text) => text.startsWith("jq: ")) ?? stderr;
  const message = line.replace(/^jq: (error( \(at [^)]*\))?: )?/, "").replace(/:$/, "");
  // jq cuts the values that it quotes, and redaction would not know a part of a secret.
  return message.replace(/ \(["[{].{0,40}?\.\.\..{0,3}?\)/g, "");
}
