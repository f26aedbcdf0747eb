import { createHash } from "node:crypto";
import { closeSync, constants, fstatSync, openSync, readSync, writeFileSync } from "node:fs";
import { inflateRawSync, unzipSync, constants as zlibConstants } from "node:zlib";
import { Refusal, unlessThrown } from "../../model/problem.ts";
import { sha256 } from "../digest.ts";
import { REDACTED, type Redactor } from "../secrets/redaction.ts";

const chunk = Buffer.allocUnsafe(4 * 1024 * 1024);

/** Copies a regular file without its secrets. `to` must not exist. */
export function copyRedacted(from: string, to: string, redactor: Redactor) {
  // A process that the agent left behind could put a link or a FIFO in the file's place.
  const source = openSync(from, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(source);
    if (!stats.isFile()) throw new Refusal({ file: from, message: "This is not a regular file." });
    const target = openSync(to, "wx", stats.mode & 0o100 ? 0o755 : 0o644);
    try {
      const isWhole = stats.size <= chunk.length || (stats.size <= LARGEST_PACKED && looksPacked(readAt(source, 0, 4)));
      return (isWhole ? copyWhole : copyInPieces)(source, target, stats.size, redactor);
    } finally {
      closeSync(target);
    }
  } finally {
    closeSync(source);
  }
}

function readAt(source: number, position: number, size: number): Buffer {
  const buffer = size <= chunk.length ? chunk : Buffer.allocUnsafe(size);
  return buffer.subarray(0, readSync(source, buffer, 0, size, position));
}

function copyWhole(source: number, target: number, size: number, redactor: Redactor) {
  const original = readAt(source, 0, size);
  const bytes = packsSecret(original, redactor) ? Buffer.from(REDACTED) : redactor.bytes(original);
  writeFileSync(target, bytes);
  return { sha256: sha256(bytes), redacted: bytes !== original };
}

function packsSecret(bytes: Buffer, redactor: Redactor): boolean {
  for (const content of packedIn(bytes)) if (redactor.bytes(content) !== content) return true;
  return false;
}

function copyInPieces(source: number, target: number, size: number, redactor: Redactor) {
  const [before, after] = [createHash("sha256"), createHash("sha256")];
  const stream = redactor.byteStream();
  const write = (bytes: Buffer) => {
    after.update(bytes);
    writeFileSync(target, bytes);
  };
  for (let position = 0; position < size; position += chunk.length) {
    const piece = readAt(source, position, Math.min(chunk.length, size - position));
    before.update(piece);
    write(stream.write(piece));
  }
  write(stream.end());
  const digest = after.digest("hex");
  return { sha256: digest, redacted: digest !== before.digest("hex") };
}

const ZIP_ENTRY = Buffer.from("PK\x03\x04", "latin1");
const LARGEST_PACKED = 64 * 2 ** 20;
const OPTIONS = { maxOutputLength: LARGEST_PACKED, finishFlush: zlibConstants.Z_SYNC_FLUSH };

function looksPacked(start: Buffer): boolean {
  return /^(1f8b|78(01|5e|9c|da)|504b0304)/.test(start.toString("hex", 0, 4));
}

/** What a gzip file, a Git object or the entries of a zip archive (Office files among them) hold. */
export function* packedIn(bytes: Buffer): Generator<Buffer> {
  if (!looksPacked(bytes)) return;
  if (bytes[0] !== ZIP_ENTRY[0]) return yield* unpacked(unzipSync, bytes);
  for (let at = 0; at >= 0 && at + 30 <= bytes.length; at = bytes.indexOf(ZIP_ENTRY, at + 1)) {
    const data = at + 30 + bytes.readUInt16LE(at + 26) + bytes.readUInt16LE(at + 28);
    yield* unpacked(inflateRawSync, bytes.subarray(data));
  }
}

function unpacked(unpack: typeof unzipSync, bytes: Buffer): Buffer[] {
  // It may only look packed, or be too large to look into.
  return unlessThrown(() => [unpack(bytes, OPTIONS)]) ?? [];
}
