import { vi } from "vitest";
import { connectGitHub } from "../../src/github/client.ts";
import { jobVariables } from "../support/github/job.ts";
import type { Scenario } from "../support/github/scenario.ts";
import type { Permissions, StoredRun } from "../support/github/state.ts";

const EVERYTHING: Permissions = { actions: "write", contents: "write", "pull-requests": "write" };
const PROXIES = ["http_proxy", "https_proxy", "all_proxy"].flatMap((name) => [name, name.toUpperCase()]);

/** Makes this process a job of a run. The cache and artifact clients read its variables themselves. */
export function connect(
  hub: Scenario,
  job: { run?: StoredRun; permissions?: Permissions; login?: string; env?: Record<string, string> } = {},
) {
  const env = {
    ...jobVariables(hub.github, job.run ?? hub.startRun(hub.events.schedule(), "other.yml")),
    GITHUB_WORKSPACE: hub.root,
    RUNNER_TEMP: hub.root,
    ACTIONS_CACHE_MODE: "",
    ...job.env,
  };
  for (const name of PROXIES) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return connectGitHub({ token: hub.github.issueToken(job.permissions ?? EVERYTHING, job.login), env });
}
