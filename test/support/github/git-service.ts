import { execFileSync } from "node:child_process";
import { gunzipSync } from "node:zlib";
import { ok, type Reply } from "./reply.ts";
import type { Endpoint, Incoming } from "./service.ts";
import { OWNER, REPO, type State } from "./state.ts";

const PATH = new RegExp(`^/${OWNER}/${REPO}(?:\\.git)?/(info/refs|git-upload-pack)$`);

/** Fetching over HTTP, in version 2 of Git's protocol. A private repository wants a token that may read contents. */
export function findGitEndpoint(state: State, request: Incoming): Endpoint | undefined {
  const step = PATH.exec(request.url.pathname)?.[1];
  if (!step) return undefined;
  const isGreeting = step === "info/refs";

  const answer = (): Reply => {
    const [, password = ""] = Buffer.from(request.credential, "base64").toString().split(":");
    const granted = state.tokens.get(password)?.permissions.contents ?? "none";
    if (state.private && granted === "none") return { status: 401, headers: { "www-authenticate": "Basic" } };
    const options = ["--stateless-rpc", ...(isGreeting ? ["--advertise-refs"] : [])];
    const output = execFileSync("git", ["upload-pack", ...options, state.git.dir], {
      env: { PATH: process.env.PATH, GIT_PROTOCOL: "version=2" },
      input: request.headers["content-encoding"] === "gzip" ? gunzipSync(request.body) : request.body,
      maxBuffer: Number.POSITIVE_INFINITY,
      stdio: "pipe",
    });
    const type = `application/x-git-upload-pack-${isGreeting ? "advertisement" : "result"}`;
    return { ...ok(output), headers: { "content-type": type } };
  };
  return { operation: "git-fetch", answer };
}
