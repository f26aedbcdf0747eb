import { runAction } from "./step.ts";

const exitCode = await runAction(process.env);
// After a failed download the cache client leaves a socket open, which would hold up the job for three minutes.
process.stdout.write("", () => process.exit(exitCode));
