import { STRICT_EXIT_CODES, USAGE_EXIT_CODE } from "./status.ts";

/** Something wrong with an input: what, where, and how to fix it. */
export interface Problem {
  message: string;
  file?: string;
  line?: number;
  fix?: string;
}

export function describeProblem({ message, file, line, fix }: Problem): string {
  const place = file === undefined ? "" : `${file}${line === undefined ? "" : `:${line}`}: `;
  return `${place}${message}${fix === undefined ? "" : ` ${fix}`}`;
}

/** An expected reason to stop. Entry points show its message without a stack and exit with its code. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly problem: Problem;
  readonly exitCode: number;

  constructor(problem: Problem, exitCode: number = STRICT_EXIT_CODES.ERROR) {
    super(describeProblem(problem));
    this.problem = problem;
    this.exitCode = exitCode;
  }
}

/** The command was asked for wrongly. */
export function usageRefusal(message: string, fix?: string): Refusal {
  return new Refusal({ message, fix }, USAGE_EXIT_CODE);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Nothing if `step` refuses. Any other error is a fault of ours, and is thrown on. */
export function unlessRefused<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** For a step whose failure, whatever its cause, only means that there is no value. */
export function unlessThrown<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

export function succeeds(step: () => unknown): boolean {
  return unlessThrown(() => [step()]) !== undefined;
}
