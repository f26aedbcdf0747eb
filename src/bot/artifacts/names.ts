import { uploadArtifact } from "../../github/artifact-transfer.ts";
import type { Artifact } from "../../github/artifacts.ts";
import { type JobContext, tolerate } from "../job/context.ts";
import type { Shard } from "../job/inputs.ts";

/** `run` holds the evidence and the HTML report, `results` only the small documents that other jobs read. */
export type ArtifactKind = "run" | "results" | "snapshot" | "rebaseline" | "ab";

export interface NamedArtifact extends Artifact {
  kind: string;
  key: string;
  shard?: Shard;
  attempt: number;
  /** A fingerprint: of a snapshot, by which its copy in the cache is known; of the plan that a shard was part of. */
  content?: string;
}

const NAME =
  /^eval-harness-(?<kind>[a-z]+)-\d+(?:\.key-(?<key>[\w-]+))?(?:\.shard-(?<index>\d+)-of-(?<count>\d+))?(?:\.attempt-(?<attempt>\d+))?(?:\.of-(?<content>[\w-]{22}))?$/;

/** Uploads a folder under our name for it. If that fails, a warning says so and names the `consequence`. */
export function keepArtifact(
  context: JobContext,
  kind: ArtifactKind,
  consequence: string,
  { content, ...upload }: { dir: string; content?: string; retentionDays?: number },
) {
  const name = artifactName(context, kind, content);
  return tolerate(context, consequence, () => uploadArtifact(context.github, { name, ...upload }));
}

/** In the simplest case `eval-harness-run-<run id>`, as the 0.5 action named it. */
function artifactName({ run, inputs: { key, shard } }: JobContext, kind: ArtifactKind, content?: string): string {
  return [
    `eval-harness-${kind}-${run.id}`,
    key && `key-${key}`,
    shard && `shard-${shard.index}-of-${shard.count}`,
    run.attempt > 1 && `attempt-${run.attempt}`,
    content && `of-${content}`,
  ]
    .filter(Boolean)
    .join(".");
}

/** Our artifacts of one kind, latest attempt first. Without a key, those of every use of the Action. */
export function ownArtifacts(artifacts: readonly Artifact[], kind: ArtifactKind, key?: string): NamedArtifact[] {
  return artifacts
    .flatMap(parseName)
    .filter((artifact) => artifact.kind === kind && (key === undefined || artifact.key === key))
    .sort((one, other) => other.attempt - one.attempt);
}

function parseName(artifact: Artifact): NamedArtifact[] {
  const { kind, key = "", index, count, attempt = 1, content } = NAME.exec(artifact.name)?.groups ?? {};
  const shard = index ? { index: Number(index), count: Number(count) } : undefined;
  return kind ? [{ ...artifact, kind, key, shard, attempt: Number(attempt), content }] : [];
}
