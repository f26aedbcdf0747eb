// A command that reports one case, and then does what its first argument says.
import { openTerminal } from "../../src/cli/terminal.ts";
import type { CaseResult } from "../../src/model/results/case-result.ts";

const terminal = openTerminal();
const result = { case_id: "lists-fixes", status: "FAIL" } as CaseResult;
terminal.host.notify({ type: "run-started", runId: "r1", total: 2 });
terminal.host.notify({
  type: "case-finished",
  name: "notes/lists-fixes",
  shortName: "lists-fixes",
  result,
  finished: 1,
  total: 2,
});
terminal.host.notify({ type: "warning", message: "slow\u001b[2J\nmodel" });

if (process.argv[2] === "hang") setInterval(() => {}, 1000);
else {
  terminal.print(process.argv[2] === "ask" ? String(await terminal.confirm("Go on?")) : "{}");
  terminal.exitWith(12);
  terminal.close();
}
