import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { growRecord, type StoredRecord, toBaseRecord, totalsOf } from "../../src/bot/snapshot/record.ts";
import type { CaseResult } from "../../src/model/results/case-result.ts";
import { testAgainstBase } from "../../src/stats/sequential.ts";
import { skillFile } from "../support/project.ts";
import { type CaseMaker, openRepository, reportOf } from "./repository.ts";

describe("a check's record", () => {
  /** Attempts as letters: `p` passed and `f` failed, in capitals if the attempt was reused. */
  function enter(record: StoredRecord | undefined, letters: string, { inputs_sha = "one", daysOld = 0 } = {}) {
    const made_at = new Date(Date.now() - daysOld * 86_400_000).toISOString();
    const attempts = [...letters].map((each, index) => ({ sample: index + 1, reused: each < "a", made_at }));
    const passes = letters.replace(/f/gi, "").length;
    const checks = [{ key: "k", tally: { passes, failures: letters.length - passes } }];
    return growRecord(record, { attempts, checks, env_manifest: { inputs_sha } } as unknown as CaseResult);
  }

  test.each([
    ["takes a pull request's attempts when it is merged", ["PFP"], 2, 1],
    ["counts a reused attempt once", ["pfp", "PFP", "PFP"], 2, 1],
    ["does not shrink when a later run needs fewer", ["pfpp", "PF"], 3, 1],
    ["takes the new attempts of a run that reused some", ["pp", "PPfp"], 3, 1],
    ["takes all of a run that reused none", ["pp", "pp", "PP"], 4, 0],
  ])("%s", (_, runs, passes, failures) => {
    const record = runs.reduce<StoredRecord | undefined>((soFar, letters) => enter(soFar, letters), undefined);
    expect(totalsOf(record)).toEqual({ k: { passes, failures } });
  });

  test("starts anew with other inputs", () => {
    expect(totalsOf(enter(enter(undefined, "pp"), "f", { inputs_sha: "two" })).k).toEqual({ passes: 0, failures: 1 });
  });

  describe("of a statement that a merge found unsteady", () => {
    const rule = { passLead: 2, maxAttempts: 32, odds: 100 };
    function merge(before: StoredRecord | undefined, inputs_sha: string, check: object) {
      const result = { attempts: [{ sample: 2 }], checks: [{ key: "k", ...check }], env_manifest: { inputs_sha } };
      return growRecord(before, result as unknown as CaseResult) as StoredRecord;
    }
    const tally = (passes: number, failures: number) => ({ passes, failures });
    const coinToss = { ruling: "unsteady", tally: tally(1, 1), base_tally: tally(1, 2) };
    const afterTwoFailures = (record: StoredRecord) =>
      testAgainstBase(rule, tally(0, 2), toBaseRecord(record).checks.k);

    test("spares the next pull request the proof", () => {
      expect(afterTwoFailures(merge(undefined, "one", coinToss))).toBe("unsteady");
    });

    test.each([
      ["had no base to be unsteady on", () => merge(undefined, "one", { ...coinToss, base_tally: undefined })],
      ["has mostly held since", () => merge(merge(undefined, "one", coinToss), "one", { tally: tally(3, 0) })],
      [
        "held in the next merge",
        () => merge(merge(undefined, "one", coinToss), "two", { ruling: "holds", tally: tally(2, 1) }),
      ],
    ])("guards it again if it %s", (_, recordOf) => {
      expect(afterTwoFailures(recordOf())).toBe("head");
    });
  });

  test("only guards with attempts that are too old to reuse", () => {
    const record = enter(enter(enter(undefined, "PPP", { daysOld: 9 }), "pf", { daysOld: 8 }), "pp");
    expect(record?.batches).toHaveLength(2);
    expect(record && toBaseRecord(record)).toEqual({
      samples: 3,
      checks: { k: { proving: { passes: 2, failures: 0 }, guarding: { passes: 4, failures: 1 } } },
    });
  });
});

describe("statements, through the Action", { tags: "slow" }, () => {
  const saying = (...words: string[]) => skillFile("greet", `Say ${words.join(", ")}.`);
  const wanting = (aCase: CaseMaker, ...words: string[]) =>
    aCase("greet", "hello", {
      ratchet: true,
      mode: "adaptive",
      checks: words.map((value) => ({ kind: "output_contains", value })),
    });
  const NOTES = Object.keys(saying())[0].replace("SKILL", "NOTES");
  const WORDS = ["alpha", "beta", "gamma"];

  async function openMeasured(agent?: string) {
    const repo = await openRepository(
      (aCase) => ({ ...saying(...WORDS), ...wanting(aCase, ...WORDS), [NOTES]: "Notes." }),
      {},
      agent,
    );
    expect((await repo.runAction(repo.events.push())).code).toBe(0);
    repo.newCalls();
    let pushes = 0;
    const push = (files: Record<string, string> = { "README.md": `${pushes++}` }) => {
      repo.commit(files);
      return repo.runAction(repo.events.push());
    };
    return { ...repo, push };
  }

  test("a record survives an edit of a file that no attempt opened", async () => {
    const repo = await openMeasured();
    await repo.runAction(repo.events.schedule());
    const [[path, text]] = Object.entries(saying(...WORDS));
    repo.newCalls();
    await repo.push({ [NOTES]: "More notes." });
    expect(repo.newCalls()).toEqual([]);
    const [result] = reportOf(await repo.check(repo.openPullRequest({ [path]: `${text}More.` }))).cases;
    expect(result?.checks.find(({ key }) => key)?.base_tally).toEqual({ passes: 4, failures: 0 });
  });

  test("scheduled runs add to the record, so that a pull request need not attempt the base", async () => {
    const repo = await openMeasured();
    for (let week = 0; week < 3; week++) await repo.runAction(repo.events.schedule());
    const [result] = reportOf(await repo.check(repo.openPullRequest(saying("alpha", "beta")))).cases;
    const broken = result?.checks.find(({ ruling }) => ruling === "broke");
    expect([broken?.base_tally, result?.base_run?.attempts ?? []]).toEqual([{ passes: 8, failures: 0 }, []]);
  });

  test("the HTML report shows the base's attempt from the default branch's run", async () => {
    const repo = await openMeasured('cat "$EVAL_SKILLS_DIR"/*/SKILL.md $OUTSIDE/mood');
    repo.setMood("Said on a Monday.");
    await repo.runAction(repo.events.schedule());
    repo.setMood("");
    const { outputs } = await repo.check(repo.openPullRequest(saying("alpha", "beta")));
    expect(readFileSync(join(outputs["results-path"] ?? "", "../report.html"), "utf8")).toContain("Said on a Monday.");
  });

  test("a statement that breaks on the default branch is reported with its commit until it holds again", async () => {
    const repo = await openMeasured();
    const broke = await repo.push(saying("alpha", "beta"));
    const lost = new RegExp(`Lost on .main.*gamma.*since .${broke.run.event.sha.slice(0, 7)}`);
    const next = await repo.push();
    repo.newCalls();
    const later = await repo.push();
    expect([broke.code, next.code, later.code, repo.newCalls()]).toEqual([12, 12, 12, []]);
    for (const { summary } of [broke, later]) expect(summary).toMatch(lost);

    const pull = repo.openPullRequest(saying("beta", "alpha"));
    expect([(await repo.check(pull)).code, repo.sticky(pull)]).toEqual([12, expect.stringMatching(lost)]);
    expect((await repo.check(pull, { "existing-failures": "report" })).outputs).toMatchObject({
      "exit-code": "0",
      fail: "1",
    });
    const worse = repo.openPullRequest(saying("alpha"));
    expect((await repo.check(worse, { "existing-failures": "report" })).code).toBe(12);

    const mended = await repo.push(saying("gamma", "beta", "alpha"));
    expect([mended.code, mended.summary]).toEqual([0, expect.not.stringContaining("Lost on")]);
  });

  test("shards keep the record, and what is lost", async () => {
    const repo = await openMeasured();
    const pushInShards = async (files: Record<string, string>) => {
      repo.commit(files);
      const run = repo.startRun(repo.events.push());
      for (const shard of ["1/2", "2/2"]) await repo.runAction(run, { shard });
      return repo.runAction(run, { command: "merge" }, { checkout: false });
    };
    await pushInShards(saying("beta", "alpha", "gamma"));
    const [result] = reportOf(await repo.check(repo.openPullRequest(saying("gamma", "alpha", "beta")))).cases;
    expect(result?.checks.find(({ key }) => key)?.base_tally).toEqual({ passes: 2, failures: 0 });
    await pushInShards(saying("alpha", "beta"));
    const next = await pushInShards({ "README.md": "Hello." });
    expect([next.code, next.summary]).toEqual([12, expect.stringMatching(/Lost on .main.*gamma/)]);
  });

  test("a snapshot without records, as 0.6 wrote it, guards its last PASS and keeps a red branch red", async () => {
    const checks = WORDS.map((value) => ({ kind: "output_contains", value }));
    const repo = await openRepository((aCase) => ({ ...saying(...WORDS), ...aCase("greet", "hello", { checks }) }));
    await repo.runAction(repo.events.push());
    const pull = repo.openPullRequest(saying("gamma", "alpha", "beta"));
    const [result] = reportOf(await repo.check(pull, { sampling: "adaptive" })).cases;
    expect(result?.checks.find(({ key }) => key)?.base_tally).toEqual({ passes: 1, failures: 0 });

    const statements = { ...saying("alpha", "beta"), ...wanting(repo.aCase, ...WORDS) };
    repo.commit(saying("alpha", "beta"));
    await repo.runAction(repo.events.push());
    repo.commit(statements);
    expect((await repo.runAction(repo.events.push())).code).toBe(12);
  });

  test("the default branch stays red when its snapshot has expired", async () => {
    const repo = await openMeasured();
    await repo.push(saying("alpha", "beta"));
    await repo.push();
    repo.github.artifacts.length = 0;
    expect((await repo.push()).code).toBe(12);
  });

  test("a statement that a scheduled run finds lost, with no change at all, keeps the next push red", async () => {
    const repo = await openMeasured(
      'grep -q drift $OUTSIDE/mood && echo alpha beta || cat "$EVAL_SKILLS_DIR"/*/SKILL.md',
    );
    repo.setMood("drift");
    const [weekly, next] = [await repo.runAction(repo.events.schedule()), await repo.push()];
    expect([weekly.code, next.code]).toEqual([12, 12]);
    expect(next.summary).toMatch(/Lost on .main.*gamma/);
  });

  test("a new statement that never holds is FAIL, and stays so once it is merged", async () => {
    const repo = await openMeasured();
    const pull = repo.openPullRequest(wanting(repo.aCase, ...WORDS, "delta"));
    const results = [await repo.check(pull), await repo.runAction(repo.events.merge(pull)), await repo.push()];
    expect(results.map(({ outputs }) => outputs.fail)).toEqual(["1", "1", "1"]);
  });

  test("rewording a broken statement, and accepting that, leaves the case red", async () => {
    const repo = await openMeasured();
    const pull = repo.openPullRequest({ ...saying("alpha", "beta"), ...wanting(repo.aCase, "alpha", "beta", "gamm") });
    const { run, code } = await repo.check(pull);
    await repo.say(pull, "maintainer", "/eval accept SHA");
    const accepted = reportOf(await repo.runAction(run));
    expect(accepted.change?.gate_changes).toMatchObject([{ accepted_by: "maintainer" }]);
    expect([code, accepted.cases[0]?.status, accepted.exit_code === 0]).toEqual([12, "FAIL", false]);
  });
});
