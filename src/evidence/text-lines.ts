import { closeSync, openSync, readSync } from "node:fs";

const chunk = Buffer.allocUnsafe(256 * 1024);

/** The lines of a UTF-8 file without their LF or CRLF, read in pieces. */
export function* readLines(path: string): Generator<string> {
  const decoder = new TextDecoder();
  const descriptor = openSync(path, "r");
  try {
    let unfinished = "";
    for (let size = readSync(descriptor, chunk); size > 0; size = readSync(descriptor, chunk)) {
      const pieces = decoder.decode(chunk.subarray(0, size), { stream: true }).split("\n");
      const last = pieces.pop() ?? "";
      for (const piece of pieces) {
        yield withoutCarriageReturn(unfinished + piece);
        unfinished = "";
      }
      unfinished += last;
    }
    unfinished += decoder.decode();
    if (unfinished !== "") yield withoutCarriageReturn(unfinished);
  } finally {
    closeSync(descriptor);
  }
}

function withoutCarriageReturn(line: string): string {
  return line.endsWith("\r") ? line.slice(0, -1) : line;
}
