import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { UserSetup } from "../../src/agent/opencode/providers/user-config.ts";
import { secretsOf } from "../../src/agent/setup.ts";
import { copyRedacted } from "../../src/evidence/manifest/redacted-copy.ts";
import { createRedactor } from "../../src/evidence/secrets/redaction.ts";
import { PROJECT_ROOT, scratchDir } from "../support/scratch.ts";
import { anySecret, tracesOf } from "../support/secrets.ts";

const TOKEN = "tk_9fQ2xLw7Zr4Vb8NcY1mHs6Ke3DaP0uJt5GiX";
const redactorOf = (...referenced: string[]) => createRedactor(secretsOf({ referenced } as UserSetup, {}));

test("no encoding of a secret survives, at any alignment or width, in a transcript or a stream", () => {
  const encoding = fc.constantFrom("base64" as const, "base64url" as const, "hex" as const);
  const lineEnd = fc.constantFrom("\n", "\r\n", "\n    ", " ");
  const layout = fc.record({
    encoding,
    lineEnd,
    width: fc.integer({ min: 4, max: 80 }),
    size: fc.integer({ min: 1, max: 300 }),
  });
  const property = fc.property(anySecret, fc.string(), fc.string(), layout, (secret, before, after, how) => {
    const encoded = Buffer.from(before + secret + after).toString(how.encoding);
    const text = encoded.replace(new RegExp(`.{${how.width}}`, "g"), `$&${how.lineEnd}`);
    const line = JSON.stringify({ text, rest: "kept" });
    const redactor = redactorOf(secret);
    const { write, end } = redactor.stream();
    const streamed = [...(line.match(new RegExp(`.{1,${how.size}}`, "g")) ?? []).map(write), end()].join("");
    expect(tracesOf(secret, line)).not.toEqual([]);
    for (const stored of [redactor.bytes(Buffer.from(line)).toString(), streamed]) {
      expect([tracesOf(secret, stored), JSON.parse(stored).rest]).toEqual([[], "kept"]);
    }
  });
  fc.assert(property, { seed: 65, numRuns: 300 });
});

test.each([
  'printf "user:%s" "$S" | base64',
  'echo "$S" | base64 | fold -w 20',
  'echo "$S" | base64 | cut -c 1-30',
  'echo "$S" | od -An -tx1',
  'echo "$S" | cut -c 1-24',
])("what `%s` prints is redacted", (command) => {
  const printed = execFileSync("sh", ["-c", command], { env: { PATH: process.env.PATH, S: TOKEN }, encoding: "utf8" });
  expect(redactorOf(TOKEN).text(printed).replace(/\s/g, "")).toMatch(/^.{0,8}\[REDACTED\].{0,5}$/);
});

test.each([
  ["Python's quote", "p%40ss/w%21rd%20%3C%C3%A9%24"],
  ["a form", "p%40ss%2Fw%21rd+%3C%C3%A9%24"],
  ["curl", "p%40ss%2fw%21rd+%3c%c3%a9%24"],
  ["Go's JSON", String.raw`p@ss/w!rd \u003cé$`],
  ["Python's JSON, in a transcript", String.raw`p@ss/w!rd <\\u00e9$`],
  ["export -p", String.raw`p@ss/w!rd <é\$`],
  ["printf %q", String.raw`p@ss/w\!rd\ \<é\$`],
])("a secret is redacted as %s writes it", (_, printed) => {
  expect(redactorOf("p@ss/w!rd <é$").text(printed)).toBe("[REDACTED]");
});

test.each([
  ["a quote, as Python's shlex.quote writes it", "it's-a-secret", `it'"'"'s-a-secret`],
  ["an address's password, as a client decodes it", "postgres://app:hunter%402x@db/main", "hunter@2x"],
])("%s is redacted", (_, secret, printed) => {
  expect(redactorOf(secret).text(printed)).toBe("[REDACTED]");
});

test("the parts of a secret that programs print alone are secrets", () => {
  const line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC";
  const key = JSON.stringify({ type: "account", key: `-----BEGIN KEY-----\n${line}\n-----END KEY-----\n` });
  const { text, json } = redactorOf("postgres://app:hunter2@db/main", key, "123456789012");
  expect(text(`account app hunter2 ${line}`)).toBe("account app [REDACTED] [REDACTED]");
  expect(json([123456789012, 12])).toEqual(["[REDACTED]", 12]);
});

test("harmless values, and text that holds no secret, stay as they are", () => {
  const harmless = ["1", "true", "debug", "8080", "v1.20.3", "staging", "production", "ollama"];
  const text = harmless.join(" ") + readFileSync(join(PROJECT_ROOT, "package-lock.json"), "utf8");
  expect(redactorOf(...harmless, TOKEN, "hunter2").text(text)).toBe(text);
});

const zipOf = (text: string) => Buffer.concat([Buffer.from("PK\x03\x04".padEnd(30, "\0")), deflateRawSync(text)]);

test.each([
  ["gzip file", gzipSync],
  ["Git object", deflateSync],
  ["zip archive", zipOf],
])("a %s is sealed only if it holds no secret", (_, pack) => {
  const dir = scratchDir({ clean: pack("words ".repeat(50)), leaky: pack(`${"words ".repeat(50)}${TOKEN}`) });
  const copy = (name: string) => copyRedacted(join(dir, name), join(dir, `${name}.copy`), redactorOf(TOKEN)).redacted;
  expect([copy("clean"), copy("leaky"), readFileSync(join(dir, "leaky.copy"), "utf8")]).toEqual([
    false,
    true,
    "[REDACTED]",
  ]);
});

test("a value that decodes to a few ordinary characters garbles no text", () => {
  expect(redactorOf("%2C%20").text("one, two")).toBe("one, two");
});
