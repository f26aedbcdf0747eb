import type { RestEndpointMethodTypes } from "@octokit/rest";
import { askArtifactService } from "./artifact-service.ts";
import { type GitHub, repositoryUrl } from "./client.ts";

export interface Artifact {
  id: number;
  name: string;
  /** Of the zip file. */
  size: number;
  /** `sha256:` and the zip file's hash. */
  digest?: string;
  expired: boolean;
  /** Undefined for one that `listOwnArtifacts` found. */
  runId?: number;
  headSha?: string;
  headBranch?: string;
  fromThisRepository?: boolean;
}

/** The artifacts of the current run, newest first. */
export async function listOwnArtifacts(github: GitHub): Promise<Artifact[]> {
  const { artifacts } = await askArtifactService(github, { to: "list this run's artifacts" }, (client) =>
    client.listArtifacts(),
  );
  return newestFirst(artifacts.map(({ id, name, size, digest }) => ({ id, name, size, digest, expired: false })));
}

/** Newest first. */
export async function listRunArtifacts(github: GitHub, runId: number): Promise<Artifact[]> {
  const artifacts = await github.ask(
    { to: `list the artifacts of run ${runId}`, needs: "actions: read" },
    (octokit, repository) =>
      octokit.paginate(octokit.actions.listWorkflowRunArtifacts, { ...repository, run_id: runId, per_page: 100 }),
  );
  return newestFirst(artifacts.map((artifact) => ({ ...toArtifact(artifact), runId })));
}

/** The newest 100 of this name in the repository. A fork can upload under any name: check each one's run. */
export async function listArtifactsNamed(github: GitHub, name: string): Promise<Artifact[]> {
  const { data } = await github.ask(
    { to: `find the artifact ${name}`, needs: "actions: read" },
    (octokit, repository) => octokit.actions.listArtifactsForRepo({ ...repository, name, per_page: 100 }),
  );
  return newestFirst(data.artifacts.map(toArtifact));
}

export function artifactUrl(github: GitHub, { id, runId }: Pick<Artifact, "id" | "runId">): string {
  return `${repositoryUrl(github)}/actions/runs/${runId ?? github.env.GITHUB_RUN_ID}/artifacts/${id}`;
}

function toArtifact(artifact: RestEndpointMethodTypes["actions"]["getArtifact"]["response"]["data"]): Artifact {
  const run = artifact.workflow_run;
  return {
    id: artifact.id,
    name: artifact.name,
    size: artifact.size_in_bytes,
    digest: artifact.digest ?? undefined,
    expired: artifact.expired,
    runId: run?.id,
    headSha: run?.head_sha,
    headBranch: run?.head_branch,
    fromThisRepository: run?.repository_id !== undefined && run.head_repository_id === run.repository_id,
  };
}

function newestFirst(artifacts: Artifact[]): Artifact[] {
  return artifacts.sort((one, other) => other.id - one.id);
}
