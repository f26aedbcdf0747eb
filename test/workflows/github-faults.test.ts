import { expect, test } from "vitest";
import { BROKEN, openRepository, statusesOf } from "../bot/repository.ts";

// A run for each kind of call takes minutes in all, which is why this is not part of `npm test`.
// The usual limit is meant for a few runs, and a busy machine can take ten times as long over these.
const TIME_LIMIT_MS = 60 * 60_000;

const FAULTS = {
  "502": { status: 502 },
  "403": { status: 403, message: "Resource not accessible by integration" },
  "a rate limit": {
    status: 403,
    message: "API rate limit exceeded",
    headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "99999999999" },
  },
};

/** The cache and artifact clients would retry a 502 for half a minute, to the same end. */
const isRest = (operation: string) => operation.includes("/") && !operation.startsWith("blob/");

test.each(Object.entries(FAULTS))(
  "with %s at each kind of call in turn, a regression is still reported",
  async (_, fault) => {
    const repo = await openRepository((aCase) => ({ ...aCase("greet", "hello"), ...aCase("greet", "other") }));
    await repo.runAction(repo.events.push());
    const pull = repo.openPullRequest({ ...BROKEN, "skills/greet/evals/cases/other.yaml": null });
    const earlier = await repo.check(pull);
    await repo.say(pull, "maintainer", "/eval accept SHA");
    await repo.runAction(earlier.run);
    repo.commit({ "README.md": "Hello." }, pull);

    // Each run starts from the same state, so that it makes the same calls.
    const { github } = repo;
    const saved = { runs: [...github.runs], artifacts: [...github.artifacts], caches: [...github.caches] };
    const start = github.requests.length;
    await repo.check(pull);
    const operations = new Set(github.requests.slice(start).map(({ operation }) => operation));
    expect(operations.size).toBeGreaterThan(15);

    for (const operation of operations) {
      for (const [name, items] of Object.entries(saved)) github[name].splice(0, Number.POSITIVE_INFINITY, ...items);
      github.recover();
      github.fail(operation, isRest(operation) || fault.status !== 502 ? fault : { status: 501 });
      const result = await repo.check(pull);
      if (operation === "git-fetch") {
        expect([result.code, result.summary]).toEqual([13, expect.stringContaining("could not be fetched")]);
        continue;
      }
      expect.soft([operation, result.code, statusesOf(result).hello]).toEqual([operation, 12, "FAIL"]);
      expect.soft(result.summary, operation).toMatch(/Could not|cache/);
    }
  },
  TIME_LIMIT_MS,
);
