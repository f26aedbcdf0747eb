import type { Report } from "../model/results/report.ts";
import { renderTerminal } from "../report/formats/terminal.ts";
import type { Block } from "../report/markup/document.ts";

/** What a command has to say, for scripts and for people. */
export interface Answer {
  /** Printed for `--json`, and where there is nothing else to print. */
  document: object;
  /** The document's text in pieces of whole lines, where it would take much memory as one. */
  pieces?: Iterable<string>;
  /** Text that another renderer has written, shown before the blocks. */
  preface?(colour: boolean): string;
  blocks?: Block;
  exitCode?: number;
}

export function reportAnswer(report: Report): Answer {
  return { document: report, preface: (colour) => renderTerminal(report, { colour }), exitCode: report.exit_code };
}
