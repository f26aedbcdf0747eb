import { retry } from "@octokit/plugin-retry";
import { type ThrottlingOptions, throttling } from "@octokit/plugin-throttling";
import { Octokit } from "@octokit/rest";
import type { Environment } from "../model/host.ts";
import { type Fetch, lightFetch } from "./light-fetch.ts";

const ANSWER_TIMEOUT_MS = 30_000;
const LONGEST_WAIT_SECONDS = 60;
const RETRIES = 2;
/** The nth retry waits n² times this. */
const RETRY_PAUSE_MS = 300;
const PROXY_VARIABLES = ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"];

// The plugin would hold writes one second apart, and comments three. That pace is meant for bulk
// work; a job makes a handful of writes, one after another.
const unpaced = { key: () => ({ schedule: async () => {} }) } as unknown as ThrottlingOptions["write"];

export async function createOctokit(token: string, baseUrl: string, env: Environment): Promise<Octokit> {
  const ignore = () => {};
  const octokit = new (Octokit.plugin(retry, throttling))({
    auth: token,
    baseUrl,
    userAgent: "eval-harness",
    // Callers report failures, once and with the remedy.
    log: { debug: ignore, info: ignore, warn: ignore, error: ignore },
    request: { fetch: withTimeout(await chooseFetch(env)) },
    retry: {
      retries: RETRIES,
      retryAfterBaseValue: RETRY_PAUSE_MS,
      doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451],
    },
    throttle: { onRateLimit: worthWaiting, onSecondaryRateLimit: worthWaiting, write: unpaced, notifications: unpaced },
  });
  // The plugin counts retries on an object that all requests share, so a failure would lengthen later pauses.
  octokit.hook.before("request", (options) => {
    options.request = { ...options.request };
  });
  return octokit;
}

function worthWaiting(seconds: number, _request: unknown, _octokit: unknown, retriesMade: number): boolean {
  return seconds <= LONGEST_WAIT_SECONDS && retriesMade === 0;
}

/** Only the toolkit's fetch honours a runner's proxy, and it is slow to load. */
async function chooseFetch(env: Environment): Promise<Fetch> {
  if (!PROXY_VARIABLES.some((name) => env[name])) return lightFetch;
  const { defaults } = await import("@actions/github/lib/utils");
  return defaults.request?.fetch;
}

/** Bounds the wait for an answer to begin. A long download may then take its time. */
function withTimeout(send: Fetch): Fetch {
  return async (url, options) => {
    const controller = new AbortController();
    const giveUp = () => controller.abort(new Error(`no answer within ${ANSWER_TIMEOUT_MS / 1000} s`));
    const timer = setTimeout(giveUp, ANSWER_TIMEOUT_MS);
    try {
      return await send(url, { ...options, signal: controller.signal });
    } finally {
      clearTimeout(timer);
    }
  };
}
