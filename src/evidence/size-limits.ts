import { LIMITS } from "../model/limits.ts";
import { Refusal } from "../model/problem.ts";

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
