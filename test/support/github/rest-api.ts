import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { ok, Rejection } from "./reply.ts";
import { ROUTES } from "./rest-routes.ts";
import { type Endpoint, type Incoming, Violation } from "./service.ts";
import { OWNER, REPO, type State, type Token } from "./state.ts";

interface Operation {
  method: string;
  path: string;
  query: object;
  body?: object;
}

const extract = new URL("../../../fixtures/github/openapi-extract.json", import.meta.url);
const OPERATIONS = Object.entries<Operation>(JSON.parse(readFileSync(extract, "utf8")).operations).map(
  ([id, operation]) => {
    const pattern = operation.path.replace(
      /\{(\w+)\}/g,
      (_, name) => `(?<${name}>${name === "path" ? ".+" : "[^/]+"})`,
    );
    // The description allows unknown keys, which GitHub ignores; for us one is a mistake.
    const closed = (schema?: object) => ({ ...schema, additionalProperties: false });
    const schemas = { query: closed(operation.query), body: closed(operation.body) };
    return { id, method: operation.method, pattern: new RegExp(`^${pattern}$`), schemas };
  },
);
const checkers = { query: new Ajv({ strict: false, coerceTypes: true }), body: new Ajv({ strict: false }) };

export function findRestEndpoint(state: State, request: Incoming): Endpoint | undefined {
  const { method, url } = request;
  const json = () => JSON.parse(request.body.toString() || "{}");
  if (method === "POST" && url.pathname === "/graphql") {
    return { operation: "graphql", answer: () => answerGraphql(authenticate(state, request), json().query) };
  }
  const operation = OPERATIONS.find((known) => known.method === method && known.pattern.test(url.pathname));
  if (!operation) return undefined;

  const answer = () => {
    const route = ROUTES[operation.id];
    if (!route) throw new Violation(`The stand-in has no route for ${operation.id}.`);
    const token = authenticate(state, request);
    const encoded = Object.entries(operation.pattern.exec(url.pathname)?.groups ?? {});
    const params = Object.fromEntries(encoded.map(([name, value]) => [name, decodeURIComponent(value)]));
    if (params.owner !== OWNER || params.repo !== REPO) throw new Rejection(404, "Not Found");
    const granted = route.scope ? token.permissions[route.scope] : "read";
    if (granted !== "write" && !(granted === "read" && method === "GET")) {
      throw new Rejection(403, "Resource not accessible by integration");
    }
    const sent = { query: Object.fromEntries(url.searchParams), body: json() };
    for (const part of ["query", "body"] as const) {
      if (!checkers[part].validate(operation.schemas[part], structuredClone(sent[part]))) {
        throw new Violation(`${operation.id}: ${checkers[part].errorsText(undefined, { dataVar: part })}`);
      }
    }
    return route.handle({ state, token, url, params, ...sent });
  };
  return { operation: operation.id, answer };
}

function authenticate(state: State, { credential }: Incoming): Token {
  const token = state.tokens.get(credential);
  if (!token) throw new Rejection(401, "Bad credentials");
  return token;
}

function answerGraphql({ login }: Token, query: string) {
  if (query.replace(/\s/g, "") !== "query{viewer{login}}") throw new Violation(`Unknown GraphQL query: ${query}`);
  return ok({ data: { viewer: { login } } });
}
