// Replaces three baselines, and is killed or finds the disk full at the given step of doing so.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { updateBaselines } from "../../src/store/baseline-writes.ts";
import { baselineOf, outcomeOf } from "../support/outcomes.ts";

const [dir = "", fate, fatalStep] = process.argv.slice(2);
let step = 0;
for (const name of fate === "kill" ? (["writeFileSync", "renameSync"] as const) : (["writeFileSync"] as const)) {
  const original = fs[name] as (...args: unknown[]) => void;
  fs[name] = (...args: unknown[]) => {
    if (++step !== Number(fatalStep)) return original(...args);
    if (name === "writeFileSync") original(args[0], String(args[1]).slice(0, 20));
    if (fate === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  };
}
syncBuiltinESMExports();

const baseline = { ...baselineOf(outcomeOf("PASS")), case_id: "new" };
const writes = ["a/1.json", "a/2.json", "b/3.json"].map((path) => ({ file: join(dir, "baselines", path), baseline }));
await updateBaselines(join(dir, "state"), () => ({ writes, audit: { event: "rebaseline" } }));
