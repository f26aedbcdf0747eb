import { readdirSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { savedOutputOf } from "../../src/agent/opencode/server/data-folder.ts";
import { LIMITS } from "../../src/model/limits.ts";
import { faultOf, startRig } from "../agent/rig.ts";
import { writeFiles } from "../support/scratch.ts";

// The core project has this too. This project runs on Node.js 24, which the Action uses.
test("a command that prints without end breaks its attempt", async () => {
  const rig = await startRig();
  onTestFinished(rig.close);
  const flood = await rig.flood();
  expect(faultOf(flood)).toEqual({ kind: "limit", message: "A command's output is over the limit of 256 MB." });
});

test("another attempt's output past the limit does not break an attempt on the same server", async () => {
  const rig = await startRig();
  onTestFinished(rig.close);
  await rig.attempt("Start the server");
  const paths = readdirSync(rig.tmp, { recursive: true, encoding: "utf8" });
  const catalogue = paths.find((path) => /server[^/]*\/models\.json$/.test(path));
  expect(catalogue).toBeDefined();
  const folder = savedOutputOf(join(rig.tmp, dirname(catalogue ?? "")));
  writeFiles(folder, { tool_other: "another's line\n".repeat(10_000) });
  truncateSync(join(folder, "tool_other"), LIMITS.transcriptBytes + 1);

  const chatty = await rig.attempt("Run `for n in $(seq 600); do seq 50; sleep 0.01; done`.");
  expect(faultOf(chatty)).toBeUndefined();
});
