import { runAction } from "./step.ts";

process.exitCode = await runAction(process.env);
