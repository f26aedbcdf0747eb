import type { Host } from "../model/host.ts";

/** What a command gets from the process: a host for its use case, and a way to answer. */
export interface Terminal {
  host: Host;
  /** Writes the command's result to stdout, with a final newline. Progress goes to stderr through `host.notify`. */
  print(text: string): void;
  /** Keeps progress off stdout, which otherwise gets some of it when it is not a terminal. `--json` implies this. */
  reserveStdout(): void;
  /** Whether stdout takes colour. */
  colour: boolean;
  /** Asks on the terminal. Anything but yes, or no input at all, is no. */
  confirm(question: string): Promise<boolean>;
  exitWith(code: number): void;
}
