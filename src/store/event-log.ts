import { closeSync, fstatSync, mkdirSync, openSync, readSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Refusal } from "../model/problem.ts";
import { decodeText } from "../system/files.ts";
import { tryParseJson } from "../system/json-values.ts";
import { explainWrite } from "../system/write-errors.ts";

const NEWLINE = 0x0a;

/** One write in append mode: processes need no lock, and none can be left behind by a kill. */
export function appendRecord(file: string, record: object): void {
  explainWrite(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    const descriptor = openSync(file, "a+");
    try {
      // A torn last line must not swallow this one.
      const [last = NEWLINE] = readFrom(descriptor, Math.max(0, fstatSync(descriptor).size - 1)).subarray(-1);
      writeFileSync(descriptor, `${last === NEWLINE ? "" : "\n"}${JSON.stringify(record)}\n`);
    } finally {
      closeSync(descriptor);
    }
  });
}

export function readRecords(file: string, start = 0) {
  const bytes = readBytesFrom(file, start);
  const whole = bytes.lastIndexOf(NEWLINE) + 1;
  return {
    /** The records of whole lines. One that is not JSON is `undefined`. */
    records: parseRecords(bytes.subarray(0, whole)),
    /** Where the next read should start. */
    end: start + whole,
    /** What stands after the last line end: torn, saved without one, or being written just now. */
    tail: parseRecords(bytes.subarray(whole)),
  };
}

/** 0.4 spread some records over several lines: a brace, indented members, a brace. */
const RECORD = /\{\r?\n(?:[ \t][^\n]*\n)*\}|\S[^\n]*/g;

function parseRecords(bytes: Buffer): unknown[] {
  return Array.from(decodeText(bytes).matchAll(RECORD), ([record]) => tryParseJson(record));
}

function readBytesFrom(file: string, start: number): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return Buffer.alloc(0);
  if (!stats.isFile()) throw new Refusal({ file, message: "This is not a regular file.", fix: "Move it away." });
  const descriptor = openSync(file, "r");
  try {
    return readFrom(descriptor, start);
  } finally {
    closeSync(descriptor);
  }
}

function readFrom(descriptor: number, start: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(descriptor).size - start));
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
}
