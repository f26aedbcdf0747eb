// The runner's cache and artifact service, and the blob storage behind it, as the toolkit's clients use them.
import { sha256 } from "../../../src/evidence/digest.ts";
import { found, ok, Rejection, type Reply } from "./reply.ts";
import { type Endpoint, type Incoming, Violation } from "./service.ts";
import { DAY_MS, DEFAULT_BRANCH, liveCaches, type State, type StoredRun } from "./state.ts";

/** These run in the default branch's scope on an outsider's word, so they may only read the cache. */
const READ_ONLY_EVENTS = ["issue_comment", "workflow_run", "pull_request_target"];

interface Upload {
  blocks: Map<string, Buffer>;
  content?: Buffer;
  expiresAt?: string;
}

export function createResultsService(state: State) {
  const uploads = new Map<string, Upload>();
  const reservations: { key: string; version: string; upload: Upload; parts: { start: number; body: Buffer }[] }[] = [];
  const uploadId = (...identity: unknown[]) => sha256(JSON.stringify(identity));

  function beginUpload(id: string, expiresAt?: string) {
    uploads.set(id, { blocks: new Map(), expiresAt });
    return { ok: true, signed_upload_url: `${state.url}/blobs/uploads/${id}` };
  }

  function endUpload(id: string, size: string) {
    const { content, expiresAt } = found(uploads.get(id));
    if (content?.length !== Number(size)) throw new Violation(`An upload's size is not the ${size} that was declared.`);
    uploads.delete(id);
    return { content, expiresAt };
  }

  const artifactsOf = (run: StoredRun) =>
    state.artifacts.filter((artifact) => artifact.run === run && !artifact.hidden && artifact.expiresAt > state.now());

  const methods: Record<string, (run: StoredRun, body: any) => object> = {
    CreateCacheEntry({ event }, { key, version }) {
      if (READ_ONLY_EVENTS.includes(event.name)) return { ok: false, message: "cache write denied: read-only event" };
      if (
        liveCaches(state).some((entry) => entry.ref === event.ref && entry.key === key && entry.version === version)
      ) {
        throw new Rejection(409, "cache entry with the same key, version, and scope already exists");
      }
      return beginUpload(uploadId(event.ref, key, version));
    },
    FinalizeCacheEntryUpload({ event: { ref } }, { key, version, size_bytes }) {
      const { content: archive } = endUpload(uploadId(ref, key, version), size_bytes);
      const id = state.nextId();
      state.caches.push({ id, ref, key, version, archive, lastUsedAt: state.now() });
      return { ok: true, entry_id: String(id) };
    },
    GetCacheEntryDownloadURL({ event }, { key, restore_keys = [], version }) {
      const branches = [event.payload.pull_request?.base.ref, DEFAULT_BRANCH].filter(Boolean);
      for (const ref of [event.ref, ...branches.map((branch) => `refs/heads/${branch}`)]) {
        const inScope = liveCaches(state).filter((entry) => entry.ref === ref && entry.version === version);
        for (const wanted of [key, ...restore_keys]) {
          const entry =
            inScope.find((other) => other.key === wanted) ?? inScope.findLast((other) => other.key.startsWith(wanted));
          if (!entry) continue;
          entry.lastUsedAt = state.now();
          return { ok: true, matched_key: entry.key, signed_download_url: `${state.url}/blobs/caches/${entry.id}` };
        }
      }
      return { ok: false };
    },
    CreateArtifact(run, { name, expires_at }) {
      if (artifactsOf(run).some((artifact) => artifact.name === name)) {
        throw new Rejection(409, "an artifact with this name already exists on the workflow run");
      }
      return beginUpload(uploadId(run.id, name), expires_at);
    },
    FinalizeArtifact(run, { name, size, hash: digest }) {
      const { content: zip, expiresAt } = endUpload(uploadId(run.id, name), size);
      const lifetime = expiresAt ? Date.parse(expiresAt) - Date.now() : 90 * DAY_MS;
      const [id, createdAt] = [state.nextId(), state.now()];
      state.artifacts.push({ id, run, hidden: false, name, zip, digest, createdAt, expiresAt: createdAt + lifetime });
      return { ok: true, artifact_id: String(id) };
    },
    ListArtifacts(run, { name_filter, id_filter }) {
      const artifacts = artifactsOf(run)
        .filter(({ id, name }) => (name_filter ?? name) === name && Number(id_filter ?? id) === id)
        .map(({ id, name, zip, digest }) => ({ database_id: String(id), name, size: String(zip.length), digest }));
      return { artifacts };
    },
    GetSignedArtifactURL(run, { name }) {
      const { id } = found(artifactsOf(run).find((artifact) => artifact.name === name));
      return { signed_url: `${state.url}/blobs/artifacts/${id}.zip` };
    },
  };

  function putBlob(upload: Upload, { url, body }: Incoming): Reply {
    const part = url.searchParams.get("comp");
    if (part === "block") upload.blocks.set(url.searchParams.get("blockid") as string, body);
    else if (part === "blocklist") {
      const listed = [...body.toString().matchAll(/<Latest>(.*?)<\/Latest>/g)];
      upload.content = Buffer.concat(listed.map(([, id]) => found(upload.blocks.get(id as string))));
    } else upload.content = body;
    return { status: 201 };
  }

  function getBlob(kind: string, id: number): Reply {
    if (kind === "caches") return ok(found(state.caches.find((entry) => entry.id === id)).archive);
    const { zip } = found(state.artifacts.find((artifact) => artifact.id === id));
    return { ...ok(zip), headers: { "content-type": "application/zip" } };
  }

  /** Version 1 of the cache protocol, which an Enterprise Server speaks, in terms of the methods above. */
  function findOlderCacheEndpoint(
    { method, url, headers, body }: Incoming,
    call: (method: string, body: object) => any,
  ) {
    const id = Number(url.pathname.split("/")[4]);
    const json = () => JSON.parse(body.toString());
    const lookUp = (): Reply => {
      const [key, ...restore_keys] = url.searchParams.get("keys")?.split(",") ?? [];
      const entry = call("GetCacheEntryDownloadURL", { key, restore_keys, version: url.searchParams.get("version") });
      return entry.ok
        ? ok({ cacheKey: entry.matched_key, archiveLocation: entry.signed_download_url })
        : { status: 204 };
    };
    const reserve = () => {
      const reserved = call("CreateCacheEntry", json());
      if (!reserved.ok) throw new Rejection(403, reserved.message);
      const upload = found(uploads.get(reserved.signed_upload_url.split("/").at(-1)));
      return ok({ cacheId: reservations.push({ ...json(), upload, parts: [] }) });
    };
    const store = () => {
      const start = Number(/\d+/.exec(headers["content-range"] ?? "")?.[0]);
      found(reservations[id - 1]).parts.push({ start, body });
      return { status: 204 };
    };
    const commit = () => {
      const { key, version, upload, parts } = found(reservations[id - 1]);
      upload.content = Buffer.concat(parts.sort((one, other) => one.start - other.start).map((part) => part.body));
      return ok(call("FinalizeCacheEntryUpload", { key, version, size_bytes: json().size }));
    };
    if (method === "GET") return { operation: "GetCacheEntryDownloadURL", answer: lookUp };
    if (method === "PATCH") return { operation: "blob/upload", answer: store };
    return id
      ? { operation: "FinalizeCacheEntryUpload", answer: commit }
      : { operation: "CreateCacheEntry", answer: reserve };
  }

  return function findEndpoint(request: Incoming): Endpoint | undefined {
    const [, area, kind = "", name = ""] = request.url.pathname.split("/");
    if (area === "blobs" && request.method === "PUT") {
      return { operation: "blob/upload", answer: () => putBlob(found(uploads.get(name)), request) };
    }
    if (area === "blobs") return { operation: `blob/${kind}`, answer: () => getBlob(kind, Number.parseInt(name, 10)) };
    const call = (method: string, body: object): any => {
      const run = state.runtimeTokens.get(request.credential);
      if (!run) throw new Rejection(401, "invalid runtime token");
      return methods[method]?.(run, body);
    };
    if (area === "_apis") return findOlderCacheEndpoint(request, call);
    if (area !== "twirp" || !(name in methods)) return undefined;
    return { operation: name, answer: () => ok(call(name, JSON.parse(request.body.toString()))) };
  };
}
