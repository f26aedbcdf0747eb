import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { AttemptConfig } from "./directory-config.ts";

interface WebFetch {
  page: string;
  network: AttemptConfig["network"];
  isRouted: boolean;
  ended: Promise<void>;
  end(): void;
}

/** Past the tool's own longest time limit. No hook tells of a call whose directory was closed. */
const LONGEST_FETCH_MS = 150_000;
/** Past the tool's own limit of 5 MB. */
const MOST_BYTES = 6 * 2 ** 20;

/** Prints a line with the status and headers, then the body. */
const FETCH = `try {
  const response = await fetch(process.env.FETCH_URL, { headers: JSON.parse(process.env.FETCH_HEADERS) });
  const body = [];
  let size = 0;
  for await (const chunk of response.body ?? []) if (body.push(chunk) && (size += chunk.length) > ${MOST_BYTES}) break;
  const head = JSON.stringify({ status: response.status, headers: [...response.headers] });
  process.stdout.write(Buffer.concat([Buffer.from(head + "\\n"), ...body]), () => process.exit());
} catch (error) {
  process.stderr.write(String(error.message), () => process.exit(1));
}`;

const running = new Map<string, WebFetch>();

const pageOf = (url: string) => (URL.canParse(url) ? new URL("?", url).href : url);
const fetchOf = (page: string) => [...running.values()].find((call) => call.page === page);

/** Only its address tells whose a request is, so calls for one page take turns, whichever attempts make them. */
export async function beginFetch(key: string, url: string, network: WebFetch["network"]): Promise<void> {
  const page = pageOf(url);
  for (let other = fetchOf(page); other; other = fetchOf(page)) await other.ended;
  const call: WebFetch = { page, network, isRouted: false, ended: Promise.resolve(), end() {} };
  call.ended = new Promise((end) => Object.assign(call, { end }));
  running.set(key, call);
  setTimeout(() => running.get(key) === call && endFetch(key), LONGEST_FETCH_MS).unref();
}

export function endFetch(key: string): "bypassed" | undefined {
  const call = running.get(key);
  running.delete(key);
  call?.end();
  return call?.network && !call.isRouted ? "bypassed" : undefined;
}

/** `webfetch` runs in the server. Its request is made from the attempt's network, where no redirect can lead out. */
export function routeWebFetch(input: string | URL | Request, init?: RequestInit): Promise<Response> | undefined {
  const url = input instanceof Request ? input.url : String(input);
  const call = running.size > 0 && !init?.body ? fetchOf(pageOf(url)) : undefined;
  if (!call?.network) return undefined;
  call.isRouted = true;
  return fetchFrom(call.network, url, init);
}

async function fetchFrom({ enter, variables }: NonNullable<WebFetch["network"]>, url: string, init?: RequestInit) {
  const [command = "", ...args] = enter;
  const request = { FETCH_URL: url, FETCH_HEADERS: JSON.stringify([...new Headers(init?.headers)]) };
  const { stdout } = await promisify(execFile)(command, [...args, process.execPath, "-e", FETCH], {
    cwd: "/",
    // With this, OpenCode's program acts as the runtime that it is built on.
    env: { ...variables, ...request, BUN_BE_BUN: "1" },
    encoding: "buffer",
    maxBuffer: 4 * MOST_BYTES,
    signal: init?.signal ?? undefined,
  }).catch((error) => Promise.reject(new Error(String(error.stderr || error.message))));
  const split = stdout.indexOf("\n");
  const body = stdout.subarray(split + 1);
  return new Response(body.length > 0 ? body : null, JSON.parse(stdout.subarray(0, split).toString()));
}
