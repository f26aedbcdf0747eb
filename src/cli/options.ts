import { type Command, InvalidArgumentError, Option } from "commander";
import { scalarIn } from "../model/text.ts";

/** A flag that takes a number, spelt as in the config. */
export function numberWhere(isValid: (value: number) => boolean, wanted: string): (text: string) => number {
  return (text) => {
    const value = scalarIn(text);
    if (typeof value === "number" && Number.isFinite(value) && isValid(value)) return value;
    throw new InvalidArgumentError(`Give ${wanted}.`);
  };
}

export function wholeNumber(least: number): (text: string) => number {
  return numberWhere((value) => Number.isSafeInteger(value) && value >= least, `a whole number of at least ${least}`);
}

/** Dollars or a percentage. */
export const amount = numberWhere((value) => value >= 0, "a plain number of at least 0, such as 12.5");

/** A flag that may be repeated. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** A flag that may be repeated, or hold several names with commas between them. */
export function names(text: string, earlier: string[] = []): string[] {
  const given = text.split(",").flatMap((name) => name.trim() || []);
  if (given.length === 0) throw new InvalidArgumentError("Give at least one name.");
  return [...earlier, ...given];
}

/** The flags of every command that runs an agent. Their values are `SettingFlags`. */
export function addEvaluationOptions(command: Command): Command {
  return command
    .option("--model <provider/model>", "the model of cases that name none")
    .option("--runner <name>", "the agent: opencode, claude-code or codex; a case that declares another is refused")
    .option("--concurrency <n>", "attempts at once (default: it finds its own level)", wholeNumber(1))
    .addOption(new Option("--sampling <rule>", "for cases that name no mode").choices(["single", "adaptive"]))
    .option("--reuse", "reuse evidence of the last 7 days whose inputs are unchanged")
    .addOption(new Option("--isolation <level>", "confining the agent").choices(["auto", "required", "none"]));
}

export interface SelectionFlags {
  skill?: string[];
  case?: string[];
  tag?: string[];
}

/** `missing` is said where no flag selects a case. */
export function addSelectionOptions(command: Command, missing: string): Command {
  const isGiven = (flag: string) => command.getOptionValue(flag);
  return command
    .option("--skill <name>", "the cases of this skill; repeat it for several", names)
    .option("--case <id>", "only this case; repeat it for several", names)
    .addOption(new Option("--all", "the cases of every skill").conflicts("skill"))
    .hook("preAction", () => {
      if (!["skill", "case", "tag", "all", "changed"].some(isGiven)) command.error(`error: ${missing}`);
    });
}

/** The flags, with those that select cases under the names that a use case has for them. */
export function asRequest<Flags extends SelectionFlags>(flags: Flags) {
  return { ...flags, skills: flags.skill, cases: flags.case, tags: flags.tag };
}
