import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { writeHtmlReport } from "../engine/report-files.ts";
import type { Host } from "../model/host.ts";
import { terminalText } from "../report/markup/escape.ts";
import { findRun, readResults, resultsPath } from "../store/runs.ts";
import { loadSettings } from "../suite/settings/settings.ts";
import type { Answer } from "./answer.ts";

interface ViewOptions {
  /** A run's id, its folder or its `results.json`. Left out, the newest run. */
  run?: string;
  out?: string;
}

/** Writes a run's HTML report and gives its path. */
export async function viewRun(host: Host, { run, out }: ViewOptions): Promise<Answer> {
  const path = run === undefined ? "" : resolve(host.cwd, run);
  const folder = basename(path) === basename(resultsPath(path)) ? dirname(path) : path;
  const dir = existsSync(path) ? folder : findRun(loadSettings(host).stateDir, run).dir;
  const file = await writeHtmlReport(readResults(dir), dir, out === undefined ? undefined : resolve(host.cwd, out));
  return { document: { file }, preface: () => terminalText(file) };
}
