import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { connectGitHub } from "../../src/github/client.ts";
import { listComments } from "../../src/github/comments.ts";
import { editComment } from "../../src/github/sticky-comment.ts";

const JSON_TYPE = { "content-type": "application/json" };
const COMMENTS = JSON.stringify([{ id: 1, body: "é" }]);

async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = { GITHUB_REPOSITORY: "acme/skills", GITHUB_API_URL: url, GITHUB_SERVER_URL: url };
  return { url, github: connectGitHub({ token: "made-up", env }) };
}

test("a compressed answer is read", async () => {
  const { github } = await serve((request, response) => {
    const encoding = { "content-encoding": request.headers["accept-encoding"]?.match(/gzip/)?.[0] };
    response.writeHead(200, { ...JSON_TYPE, ...encoding }).end(gzipSync(COMMENTS));
  });
  expect(await listComments(github, 1)).toMatchObject([{ body: "é" }]);
});

test("a list that is cut short is asked for again, not taken for an empty one", async () => {
  let requests = 0;
  const { github } = await serve((_, response) => {
    response.writeHead(200, JSON_TYPE);
    if (++requests > 1) response.end(COMMENTS);
    else response.write(COMMENTS.slice(0, 5), () => response.destroy());
  });
  expect(await listComments(github, 1)).toHaveLength(1);
});

test("a write follows a renamed repository with its body and token", async () => {
  const arrived: unknown[] = [];
  const { github } = await serve(async (request, response) => {
    if (request.url !== "/moved") return response.writeHead(307, { location: "/moved" }).end();
    arrived.push(request.method, request.headers.authorization, await text(request));
    response.writeHead(200, JSON_TYPE).end("{}");
  });
  await editComment(github, 1, "new");
  expect(arrived).toEqual(["PATCH", "token made-up", '{"body":"new"}']);
});

test("a redirect to another server does not take the token along", async () => {
  const tokens: unknown[] = [];
  const other = await serve((request, response) => {
    tokens.push(request.headers.authorization);
    response.writeHead(200, JSON_TYPE).end(COMMENTS);
  });
  const { github } = await serve((_, response) => response.writeHead(302, { location: other.url }).end());
  await listComments(github, 1);
  expect(tokens).toEqual([undefined]);
});

test("a server that hangs up is unavailable", async () => {
  const { github } = await serve((_, response) => response.destroy());
  await expect(listComments(github, 1)).rejects.toMatchObject({
    kind: "unavailable",
    message: "Could not read the comments of #1: other side closed. Run the job again.",
  });
});
