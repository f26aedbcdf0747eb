/** Which run wrote a comment, and about which head commit of the pull request. */
export interface Stamp {
  commit: string;
  runId: number;
  attempt: number;
}

export interface Marker {
  /** Tells apart several uses of the Action on one pull request. */
  key: string;
  stamp: Stamp;
  /** Short words, such as digests, that a later job reads back. */
  state?: string[];
}

const MARKER = /^<!-- eval-harness key=(\S*) v1 commit=([0-9a-f]+) run=(\d+) attempt=(\d+) state=(\S*) -->/;

/** The hidden first line of a sticky comment. Its texts are encoded, so that none can end it. */
export function formatMarker({ key, stamp, state = [] }: Marker): string {
  const words = state.map(encodeURIComponent).join(",");
  return `${markerStart(key)}v1 commit=${stamp.commit} run=${stamp.runId} attempt=${stamp.attempt} state=${words} -->`;
}

/** True for a marker of any version, so that a later release's comment is still ours to replace. */
export function hasMarker(body: string, key: string): boolean {
  return body.startsWith(markerStart(key));
}

/** Undefined for other comments, and for a marker of another version or one that was damaged. */
export function readMarker(body: string): Required<Marker> | undefined {
  const [, key, commit = "", runId, attempt, words] = MARKER.exec(body) ?? [];
  if (key === undefined) return undefined;
  try {
    return {
      key: decodeURIComponent(key),
      stamp: { commit, runId: Number(runId), attempt: Number(attempt) },
      state: words ? words.split(",").map(decodeURIComponent) : [],
    };
  } catch {
    return undefined;
  }
}

function markerStart(key: string): string {
  return `<!-- eval-harness key=${encodeURIComponent(key)} `;
}
