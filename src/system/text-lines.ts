import { StringDecoder } from "node:string_decoder";
import { PIECE_BYTES, readPieces } from "./files.ts";

/** A UTF-8 file in pieces, with LF for CRLF and no BOM. Each piece ends with a line, unless a line is longer than a piece. */
export function* readBlocks(path: string): Generator<string> {
  // A TextDecoder that streams costs more to make than a small file does to read.
  const decoder = new StringDecoder();
  let held: string | undefined;
  for (const piece of readPieces(path)) {
    const more = piece.length > 0;
    const decoded = more ? decoder.write(piece) : decoder.end();
    const text = held === undefined ? decoded.replace(/^\uFEFF/, "") : held + decoded;
    const afterLine = piece.length === PIECE_BYTES ? text.lastIndexOf("\n") + 1 : 0;
    // A final CR waits for the LF that may follow it.
    const end = afterLine || text.length - Number(more && text.endsWith("\r"));
    held = text.slice(end);
    if (end > 0) yield text.slice(0, end).replaceAll("\r\n", "\n");
  }
}

export function* linesOf(blocks: Iterable<string>): Generator<string> {
  let unfinished = "";
  for (const block of blocks) {
    const lines = block.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
  if (unfinished !== "") yield unfinished;
}

export function countNewlines(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
