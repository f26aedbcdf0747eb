import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, it } from "vitest";
import { listFiles } from "../../src/evidence/digest.ts";
import { finishBaselineWrites, updateBaselines } from "../../src/store/baseline-writes.ts";
import { formatBaseline, parseBaseline } from "../../src/store/baselines.ts";
import { readHistory } from "../../src/store/history.ts";
import { baselineOf, outcomeOf } from "../support/outcomes.ts";
import { cleanEnvironment, PROJECT_ROOT, scratchDir } from "../support/scratch.ts";

const FILES = ["a/1.json", "a/2.json", "b/3.json"];
const OLD = formatBaseline({ ...baselineOf(outcomeOf("PASS")), case_id: "old" });

/** Lets the writer meet its fate at each step in turn, until it gets through. */
function* doomedWrites(fate: "kill" | "full") {
  const writer = join(scratchDir(), "writer.mjs");
  buildSync({
    entryPoints: [join(PROJECT_ROOT, "test/store/doomed-writer.ts")],
    outfile: writer,
    bundle: true,
    platform: "node",
    format: "esm",
    banner: { js: 'import{createRequire as r}from"node:module";const require=r(import.meta.url),__filename="";' },
  });
  for (let step = 1; ; step++) {
    const dir = scratchDir(Object.fromEntries(FILES.map((file) => [`baselines/${file}`, OLD])));
    const ended = spawnSync(process.execPath, [writer, dir, fate, String(step)], {
      env: cleanEnvironment(dir),
      encoding: "utf8",
    });
    if (ended.status === 0) return;
    const versions = () => [
      ...new Set(FILES.map((file) => parseBaseline(readFileSync(join(dir, "baselines", file), "utf8")).case_id)),
    ];
    yield { ended, state: join(dir, "state"), versions, files: () => listFiles(join(dir, "baselines")) };
  }
}

it("changes all baselines or none, with an audit event for any change, wherever the writer is killed", async () => {
  const seen = new Set<string>();
  for (const { ended, state, versions, files } of doomedWrites("kill")) {
    expect(ended.signal).toBe("SIGKILL");
    finishBaselineWrites(state);
    const [version = "", ...others] = versions();
    expect(others).toEqual([]);
    seen.add(version);
    if (version === "new") expect(readHistory(state)).toMatchObject([{ kind: "audit" }]);

    // The next writer takes over the dead one's lock, aged here to save the wait, and clears up after it.
    const lock = join(state, "baseline-writes.lock");
    utimesSync(lock, 0, 0);
    await updateBaselines(state, () => ({ writes: [] }));
    expect([files(), versions(), existsSync(lock)]).toEqual([FILES, [version], false]);
  }
  expect([...seen]).toEqual(["old", "new"]);
});

it("says that the disk is full and changes nothing", () => {
  let failures = 0;
  for (const { ended, versions, files } of doomedWrites("full")) {
    expect(ended.stderr).toContain("Cannot write: the disk is full.");
    expect([files(), versions()]).toEqual([FILES, ["old"]]);
    failures++;
  }
  expect(failures).toBeGreaterThanOrEqual(FILES.length);
});
