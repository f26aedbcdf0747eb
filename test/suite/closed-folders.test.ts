import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeProblem } from "../../src/model/problem.ts";
import { loadSettings } from "../../src/suite/settings/settings.ts";
import { loadSuite } from "../../src/suite/suite.ts";
import { scratchDir } from "../support/scratch.ts";
import { hostIn, namesIn, problemsIn, skillAt } from "./project.ts";

const NOBODY = 65534;

/** Closes one of the files, or else a new folder. Root can read anything, so it loads the suite as another user. */
function loadWithClosed(path: string, files: Record<string, string>) {
  const dir = scratchDir(path in files ? files : { ...files, [`${path}/notes.txt`]: "" });
  const settings = loadSettings(hostIn(dir, { HOME: dir }));
  const isRoot = process.geteuid?.() === 0;
  chmodSync(dir, 0o755);
  chmodSync(join(dir, path), 0);
  if (isRoot) process.seteuid?.(NOBODY);
  try {
    return loadSuite(settings);
  } finally {
    if (isRoot) process.seteuid?.(0);
    chmodSync(join(dir, path), 0o755);
  }
}

test.each([
  ["skills", skillAt("skills/a")],
  ["skills/b", skillAt("skills/a")],
  ["skills/a/evals", skillAt("skills/a")],
  ["skills/a/evals/cases", skillAt("skills/a")],
  ["evals", skillAt("skills/a")],
  ["b", skillAt("a")],
  ["packages/tool/skills", skillAt("skills/a")],
  ["team/b", skillAt("team/a")],
])("the closed folder %s may hide a case, so the suite is refused", (folder, files) => {
  expect(() => loadWithClosed(folder, files)).toThrow(`${folder}: This folder cannot be read`);
});

test.each(["pgdata", "services/db/data", "test/fixtures/skills/b"])("the closed folder %s is only named", (folder) => {
  const suite = loadWithClosed(folder, skillAt("skills/a"));
  expect([namesIn(suite), problemsIn(suite)]).toEqual([["a/main"], []]);
  expect(suite.warnings.map(describeProblem)).toEqual([expect.stringContaining(`${folder}: This folder cannot be`)]);
});

test.each([
  ["skills/a/scripts", ""],
  ["skills/a/evals/fixtures/app/src", "setup:\n  fixtures:\n    app: fixtures/app\n"],
])("the closed folder %s among a case's inputs stops that case alone", (folder, extra) => {
  const suite = loadWithClosed(folder, { ...skillAt("skills/a", extra), ...skillAt("skills/b") });
  expect(namesIn(suite)).toEqual(["a/main", "b/main"]);
  expect(problemsIn(suite)).toEqual([expect.stringContaining(`${folder}: This file cannot be read (EACCES)`)]);
});

test.each([
  ["skills/a/SKILL.md", ""],
  ["skills/a/references/style.md", ""],
  ["skills/a/logo.png", ""],
  ["skills/a/evals/fixtures/in.csv", "setup:\n  fixtures:\n    in.csv: fixtures/in.csv\n"],
  ["tests/shop/a/eval.yaml", ""],
])("the closed file %s stops only the case that needs it", (file, extra) => {
  const suite = loadWithClosed(file, { [file]: "", ...skillAt("skills/a", extra), ...skillAt("skills/b") });
  expect(namesIn(suite)).toEqual(expect.arrayContaining(["a/main", "b/main"]));
  expect(problemsIn(suite)).toEqual([expect.stringContaining(`${file}: This file cannot be read (EACCES)`)]);
});
