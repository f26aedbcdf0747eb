import { readFileSync } from "node:fs";
import { join } from "node:path";
import { caseFile } from "./project.ts";

/** A case whose agent is a shell command that prints its skills, for tests that need many runs and no model. */
export function echoCase(skill: string, id: string, fields: object = {}) {
  const command =
    'cat "$EVAL_SKILLS_DIR"/*/SKILL.md; echo "on $EVAL_MODEL"; echo \'{"cost_usd": 0.25}\' > "$EVAL_USAGE_FILE"';
  return caseFile(skill, id, { runner: "command", runner_config: { command }, ...fields });
}

export function readBaseline(dir: string, skill: string, id: string) {
  return JSON.parse(readFileSync(join(dir, `skills/${skill}/evals/baselines/${id}.baseline.json`), "utf8"));
}

export function readLines(file: string) {
  return readFileSync(file, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export function eventsIn(state: string, kind: string) {
  return readLines(join(state, "history.ndjson")).filter(({ event }) => event === kind);
}
