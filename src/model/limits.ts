import { Refusal } from "./problem.ts";

const MB = 1024 * 1024;

export const LIMITS = {
  documentBytes: 10 * MB,
  transcriptBytes: 256 * MB,
  workdirFiles: 200_000,
  workdirBytes: 2048 * MB,
  queryMs: 10_000,
  cases: 100_000,
} as const;

const megabytes = (bytes: number) => `${bytes / 2 ** 20} MB`;
const workdirIsOver = (limit: string) =>
  new Refusal({ message: `The workdir is over the limit of ${limit}.`, fix: "Have the agent leave less in it." });

/** Call the result with each file's size. It refuses as soon as the workdir is past a limit. */
export function workdirMeter(): (size: number) => void {
  let [files, bytes] = [0, 0];
  return (size) => {
    files++;
    bytes += size;
    if (files > LIMITS.workdirFiles) throw workdirIsOver(`${LIMITS.workdirFiles.toLocaleString("en")} files`);
    if (bytes > LIMITS.workdirBytes) throw workdirIsOver(megabytes(LIMITS.workdirBytes));
  };
}

export function refuseOver(limit: number, size: number, what: string): void {
  if (size > limit) throw new Refusal({ message: `The ${what} is over the limit of ${megabytes(limit)}.` });
}
