import type { ArtifactClient } from "@actions/artifact";
import { explainFailure, type GitHub, GitHubFailure, type RequestPurpose, whyNoArtifacts } from "./client.ts";
import { withToolkitLog } from "./toolkit-log.ts";

export interface Artifact {
  id: number;
  name: string;
  /** Of the zip file. */
  size: number;
  /** `sha256:` and the zip file's hash. */
  digest?: string | null;
  /** Undefined for one that `listOwnArtifacts` found. */
  runId?: number;
  created_at?: string | null;
}

/** The artifacts of the current run, newest first. */
export async function listOwnArtifacts(github: GitHub): Promise<Artifact[]> {
  const { artifacts } = await askArtifactService(github, { to: "list this run's artifacts" }, (client) =>
    client.listArtifacts(),
  );
  return newestFirst(artifacts);
}

/** Newest first; GitHub leaves out those that have expired. A fork can upload under any name, so choose the run with care. */
export async function listRunArtifacts(github: GitHub, runId: number): Promise<Artifact[]> {
  const artifacts = await github.ask(
    { to: `list the artifacts of run ${runId}`, needs: "actions: read" },
    ({ paginate, rest }, repository) =>
      paginate(rest.actions.listWorkflowRunArtifacts, { ...repository, run_id: runId, per_page: 100 }),
  );
  return newestFirst(artifacts.map((artifact) => ({ ...artifact, size: artifact.size_in_bytes, runId })));
}

export function artifactUrl(github: GitHub, { id, runId }: Pick<Artifact, "id" | "runId">): string {
  return `${github.repositoryUrl}/actions/runs/${runId ?? github.env.GITHUB_RUN_ID}/artifacts/${id}`;
}

function newestFirst(artifacts: Artifact[]): Artifact[] {
  return artifacts.sort((one, other) => other.id - one.id);
}

/** Calls the runner's artifact service, which knows only the current run and needs no permission. */
export async function askArtifactService<T>(
  github: GitHub,
  purpose: RequestPurpose,
  call: (client: ArtifactClient) => Promise<T>,
): Promise<T> {
  const reason = whyNoArtifacts(github.serverUrl, github.env);
  if (reason !== undefined) throw new GitHubFailure("unsupported", purpose, reason);
  const { DefaultArtifactClient } = await import("@actions/artifact");
  try {
    return (await withToolkitLog(github.env, () => call(new DefaultArtifactClient()))).value;
  } catch (error) {
    throw explainFailure(error, purpose);
  }
}
