import { LIMITS } from "../model/limits.ts";
import { Refusal } from "../model/problem.ts";

const megabytes = (bytes: number) => `${bytes / 2 ** 20} MB`;

/** Call the result with each file's size. It refuses as soon as the workdir is past a limit. */
export function workdirMeter(): (size: number) => void {
  let [files, bytes] = [0, 0];
  return (size) => {
    files++;
    bytes += size;
    if (files <= LIMITS.workdirFiles && bytes <= LIMITS.workdirBytes) return;
    const limit =
      files > LIMITS.workdirFiles
        ? `${LIMITS.workdirFiles.toLocaleString("en")} files`
        : megabytes(LIMITS.workdirBytes);
    throw new Refusal({
      message: `The workdir is over the limit of ${limit}.`,
      fix: "Have the agent leave less in it.",
    });
  };
}

export function refuseOver(limit: number, size: number, what: string): void {
  if (size > limit) throw new Refusal({ message: `The ${what} is over the limit of ${megabytes(limit)}.` });
}
