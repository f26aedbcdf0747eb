import {
  accessSync,
  closeSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { LIMITS } from "../model/limits.ts";
import { Refusal, succeeds } from "../model/problem.ts";
import { explainWrite } from "./write-errors.ts";

const ABSENT = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"];

const utf8 = new TextDecoder();
const strictUtf8 = new TextDecoder("utf-8", { fatal: true });

/** UTF-8 to text, without a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return utf8.decode(bytes);
}

/** Refuses a file past the limit, and one that could block a reader, such as a FIFO. */
export function readBytes(file: string, limit: number = LIMITS.documentBytes): Buffer {
  const stats = statSync(file);
  if (!stats.isFile()) throw new Refusal({ file, message: "This is not a regular file." });
  if (stats.size <= limit) return readFileSync(file);
  throw new Refusal({ file, message: `The file is over the limit of ${limit / 2 ** 20} MB.`, fix: "Make it smaller." });
}

export function readText(file: string, limit?: number): string {
  return decodeText(readBytes(file, limit));
}

/** For a file that a person wrote, where a character read wrongly would silently change its meaning. */
export function readStrictText(file: string): string {
  try {
    return strictUtf8.decode(readBytes(file));
  } catch (error) {
    if (!hasCode(error, "ERR_ENCODING_INVALID_ENCODED_DATA")) throw error;
    throw new Refusal({ file, message: "The file is not UTF-8 text.", fix: "Save it with the UTF-8 encoding." });
  }
}

export const PIECE_BYTES = 256 * 1024;
const piece = Buffer.allocUnsafe(PIECE_BYTES);

/** Memory does not grow with the file, because each piece takes the place of the one before. The last is empty. */
export function* readPieces(file: string): Generator<Buffer> {
  const descriptor = openSync(file, "r");
  try {
    for (let size = -1; size !== 0; ) {
      size = readSync(descriptor, piece);
      yield piece.subarray(0, size);
    }
  } finally {
    closeSync(descriptor);
  }
}

export function mayAccess(file: string, mode: number): boolean {
  return succeeds(() => accessSync(file, mode));
}

/** A reader sees the old content or the new, even if this process is killed. */
export function writeAtomically(file: string, content: string): void {
  explainWrite(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    // Left to write it, the library would take the short write of a full disk for success.
    writeFileAtomic.sync(file, "", { tmpfileCreated: (temporary) => writeFileSync(temporary, content) });
  });
}

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

/** Nothing if `step` fails with one of these system error codes. */
export function unlessCode<T>(codes: readonly string[], step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  }
}

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised; links are not resolved. */
export function isWithin(folder: string, path: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || path[folder.length] === sep || folder.endsWith(sep))
  );
}

/** From `start` upward, nearest first. */
export function ancestorsOf(start: string): string[] {
  const paths = [start];
  for (let above = dirname(start); above !== paths.at(-1); above = dirname(above)) paths.push(above);
  return paths;
}

/** Relative to `root`, with `/`, when it is inside; otherwise as it is. */
export function displayPath(root: string, path: string): string {
  if (!isAbsolute(path) || !isWithin(root, path)) return path;
  return relative(root, path).split(sep).join("/") || ".";
}

/** The path with its links resolved, or nothing if it leads nowhere. */
export function realPath(path: string): string | undefined {
  return unlessCode(ABSENT, () => realpathSync.native(path));
}

/** Follows links. */
export function statOf(path: string): Stats | undefined {
  return unlessCode(ABSENT, () => statSync(path, { throwIfNoEntry: false }));
}

/** Those of `paths` that lie in `root`, relative to it. */
export function pathsInside(root: string, paths: string[]): string[] {
  return paths.filter((path) => isWithin(root, path)).map((path) => displayPath(root, path));
}

/** Empty where there is no regular file. */
export function readTextIfAny(file: string, limit?: number): string {
  return statOf(file)?.isFile() ? readText(file, limit) : "";
}
