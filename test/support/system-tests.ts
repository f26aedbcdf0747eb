import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const TESTS = fileURLToPath(new URL("..", import.meta.url));
/** What starts the command, the Action, or the model that a real agent needs. */
const STARTERS = ["support/command.ts", "support/github/action-step.ts", "support/model/server.ts"];

/** The test files that import a starter, themselves or through other files of test/. The rest are the unit tests. */
export const SYSTEM_TESTS = readdirSync(TESTS, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".test.ts"))
  .map((path) => join(TESTS, path))
  .filter((file) => {
    const reached = importedBy(file);
    return STARTERS.some((starter) => reached.has(join(TESTS, starter)));
  });

function importedBy(entry: string): Set<string> {
  const files = new Set([entry]);
  for (const file of files) {
    if (!file.startsWith(TESTS)) continue;
    const imports = readFileSync(file, "utf8").matchAll(/^import (?!type )[^"]*"(\.[^"]+\.ts)";$/gm);
    for (const [, path = ""] of imports) files.add(join(dirname(file), path));
  }
  return files;
}

/** The quick files come last, so that no core is idle while one long file ends. */
export class SystemTestsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => Number(!SYSTEM_TESTS.includes(moduleId));
    return (await super.sort(files)).sort((one, other) => rank(one) - rank(other));
  }
}
