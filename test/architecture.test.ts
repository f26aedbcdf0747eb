import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { PROJECT_ROOT } from "./support/scratch.ts";

const MOST_FILES_IN_A_FOLDER = 20;

const read = (path: string) => readFileSync(join(PROJECT_ROOT, path), "utf8");
const sources = globSync("src/**/*.ts", { cwd: PROJECT_ROOT }).sort();
const topFolderOf = (file: string) => file.split("/")[1];

/** The table in the manual is the rule. */
const layers = new Map(
  [...read("docs/architecture.md").matchAll(/^\| (\d+) \| ([^|]+)\|/gm)].flatMap(([, layer, folders]) =>
    [...folders.matchAll(/`([\w-]+)\/`/g)].map(([, folder]) => [folder, Number(layer)]),
  ),
);

function importsOf(file: string) {
  return [...read(file).matchAll(/(?:from |import\(|^import )"(\.[^"]+)"/gm)].map(([, path]) =>
    join(dirname(file), path),
  );
}

function grouped(pairs: string[][]) {
  const groups = new Map();
  for (const [key, value] of pairs) groups.set(key, new Set(groups.get(key)).add(value));
  return [...groups].map(([key, values]) => ({ key, values: [...values] }));
}

test("each folder of the source has a layer", () => {
  expect([...layers.keys()].sort()).toEqual([...new Set(sources.map(topFolderOf))].sort());
});

test("a folder imports only from lower layers", () => {
  const offences = sources.flatMap((file) =>
    importsOf(file)
      .filter((target) => target.startsWith("src/") && topFolderOf(target) !== topFolderOf(file))
      .filter((target) => !(layers.get(topFolderOf(target)) < layers.get(topFolderOf(file))))
      .map((target) => `${file} imports ${target}`),
  );
  expect(offences).toEqual([]);
});

test("only the table of runners, the choice of the judge and OpenCode's own harness import OpenCode's code", () => {
  const isOpenCodes = (file: string) => file.startsWith("src/agent/opencode/");
  const importers = sources.filter((file) => !isOpenCodes(file) && importsOf(file).some(isOpenCodes));
  expect(importers.filter((file) => topFolderOf(file) !== "vitest-harness")).toEqual([
    "src/agent/judge-service.ts",
    "src/agent/runners.ts",
  ]);
});

test(`no folder holds more than ${MOST_FILES_IN_A_FOLDER} files`, () => {
  const files = globSync("{src,test,bench,scripts}/**", { cwd: PROJECT_ROOT });
  const folders = grouped(files.map((file) => [dirname(file), file]));
  expect(folders.filter(({ values }) => values.length > MOST_FILES_IN_A_FOLDER).map(({ key }) => key)).toEqual([]);
});

test("a type's name has one meaning", () => {
  // The public types spell out the inner ones of the same name, so that users need none of our libraries.
  const declarations = sources
    .filter((file) => file !== "src/api/types.ts")
    .flatMap((file) =>
      [...read(file).matchAll(/^(?:export )?(?:interface|type|class) (\w+)/gm)].map(([, name]) => [name, file]),
    );
  expect(grouped(declarations).filter(({ values }) => values.length > 1)).toEqual([]);
});
