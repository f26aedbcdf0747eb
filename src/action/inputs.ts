import { COMMANDS, type Inputs, type Shard } from "../bot/context.ts";
import { Refusal } from "../model/problem.ts";

/** Gives an input's trimmed text, or "" when it is unset. */
export type InputSource = (name: string) => string;

const MAX_MATRIX_JOBS = 256;

export function readInputs(source: InputSource): Inputs {
  const { text, refuse, choice, flag, amount, whole, list } = createReaders(source);

  const shard = (): Shard | undefined => {
    if (!text("shard")) return undefined;
    const [index = 0, count = 0] = /^(\d+)\s*\/\s*(\d+)$/.exec(source("shard"))?.slice(1).map(Number) ?? [];
    const valid = index >= 1 && index <= count && count <= MAX_MATRIX_JOBS;
    return valid ? { index, count } : refuse("shard", `I/N, with I from 1 to N and N at most ${MAX_MATRIX_JOBS}`);
  };
  const explain = () => (/^(true|false)$/i.test(source("explain")) ? Number(flag("explain")) : whole("explain", 0));
  const key = () =>
    /^[\w-]{0,64}$/.test(source("comment-key"))
      ? source("comment-key")
      : refuse("comment-key", "at most 64 letters, digits, _ or -");

  const [skills, cases] = [list("skill", /[,\n]/), list("case", /[,\n]/)];
  const named = skills.length + cases.length > 0;
  if (named && flag("all-changed")) refuse("all-changed", "left out when `skill` or `case` is given");

  return {
    command: choice("command", COMMANDS) ?? "auto",
    selection: named ? { skills, cases } : flag("all-changed") === false ? "all" : "affected",
    model: text("model"),
    mode: choice("mode", ["smoke", "full", "2tier"]),
    sampling: choice("sampling", ["adaptive", "single"]),
    concurrency: whole("concurrency", 1),
    budgetUsd: amount("budget-usd") ?? 10,
    reuse: flag("reuse"),
    explain: explain() ?? 1,
    isolation: choice("isolation", ["required", "none"]),
    strict: flag("strict") ?? true,
    failOnRegression: flag("fail-on-regression") ?? true,
    gateChangesBlock: choice("gate-changes", ["block", "report"]) !== "report",
    ownDecisions: flag("own-decisions") ?? true,
    comment: flag("comment") ?? true,
    key: key(),
    reports: list("report", /\n/),
    retentionDays: whole("retention-days", 1) ?? 30,
    shards: whole("shards", 1, MAX_MATRIX_JOBS) ?? 4,
    shard: shard(),
    manifests: list("manifest", /\n/),
    artifact: text("artifact"),
    ab: {
      base: text("base"),
      candidate: text("candidate"),
      baseModel: text("base-model"),
      candidateModel: text("candidate-model"),
      warnCostIncreasePct: amount("warn-cost-increase-pct"),
    },
    acceptModelChange: flag("accept-model-change") ?? false,
    opencodeVersion: text("opencode-version"),
  };
}

/** Each reader gives undefined for an input that is unset, and refuses one that is wrong. */
function createReaders(source: InputSource) {
  const text = (name: string) => source(name) || undefined;
  const refuse = (name: string, expected: string): never => {
    throw new Refusal({
      message: `The input \`${name}\` is ${JSON.stringify(source(name))}.`,
      fix: `It must be ${expected}.`,
    });
  };
  const choice = <const T extends string>(name: string, options: readonly T[]): T | undefined => {
    const given = text(name)?.toLowerCase();
    return given === undefined
      ? undefined
      : (options.find((option) => option === given) ?? refuse(name, `one of ${options.join(", ")}`));
  };
  const flag = (name: string) => (text(name) ? choice(name, ["true", "false"]) === "true" : undefined);
  const number = (name: string, isValid: (value: number) => boolean, expected: string) => {
    if (!text(name)) return undefined;
    return isValid(Number(source(name))) ? Number(source(name)) : refuse(name, expected);
  };
  const amount = (name: string) => number(name, (value) => Number.isFinite(value) && value >= 0, "a number, 0 or more");
  const whole = (name: string, least: number, most = Infinity) =>
    number(
      name,
      (value) => Number.isSafeInteger(value) && value >= least && value <= most,
      most === Infinity ? `a whole number, ${least} or more` : `a whole number from ${least} to ${most}`,
    );
  const list = (name: string, separator: RegExp) =>
    source(name)
      .split(separator)
      .flatMap((item) => item.trim() || []);
  return { text, refuse, choice, flag, amount, whole, list };
}
