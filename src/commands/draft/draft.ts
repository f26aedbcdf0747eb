import { join } from "node:path";
import { stringify } from "yaml";
import { type Evaluator, type Job, withEvaluator } from "../../engine/evaluator.ts";
import { scheduledJudge } from "../../engine/judging.ts";
import { defaultModel, MODEL_MISSING } from "../../engine/model-choice.ts";
import { isMalformed, type Skill } from "../../model/case.ts";
import type { Host } from "../../model/host.ts";
import { Refusal, unlessRefused } from "../../model/problem.ts";
import type { CaseResult } from "../../model/results/case-result.ts";
import { isFromSampling } from "../../model/results/check-result.ts";
import { reasonOf } from "../../model/results/unmet-checks.ts";
import type { Settings } from "../../model/settings.ts";
import { STRICT_EXIT_CODES } from "../../model/status.ts";
import { oneLine, terminalText } from "../../report/markup/escape.ts";
import { ifPresent } from "../../suite/cases/fixtures.ts";
import { createInputResolver } from "../../suite/cases/inputs.ts";
import { parseCase } from "../../suite/cases/parse.ts";
import { selectSkills } from "../../suite/selection.ts";
import type { FoundSkill } from "../../suite/skills/found-skill.ts";
import { findSkills } from "../../suite/skills/skills.ts";
import { loadSuite } from "../../suite/suite.ts";
import { displayPath, formatJson } from "../../system/files.ts";
import { fitTo } from "../ab/arms.ts";
import type { Answer } from "../answer.ts";
import { createFile, ignoredByGit, schemaHint } from "../init/files.ts";
import { withOneTier } from "../run.ts";
import { caseFieldsOf, LARGEST_PROPOSAL, type Proposal, proposalRequest, readProposals } from "./proposal.ts";

/** On each side. One would keep whatever held or failed by luck. */
const ATTEMPTS = 2;

/** A statement or a query. `dropped` says why it is not kept. */
interface DraftOutcome {
  text: string;
  dropped?: string;
  unmeasured?: boolean;
}

/** Has the model propose cases for a skill, and writes what its attempts bear out. Overwrites nothing. */
export async function draftCases(settings: Settings, host: Host, flags: { skill: string }): Promise<Answer> {
  const { found } = findSkills(settings);
  const [owner] = selectSkills(found, [flags.skill], settings) as [FoundSkill];
  if (owner.problem) throw new Refusal(owner.problem);
  if (!settings.judge.live)
    throw new Refusal({ message: "Drafting needs the judge.", fix: "Unset EVAL_LLM_JUDGE_LIVE." });
  const { skill } = owner;
  const resolve = createInputResolver(settings, found, [], ifPresent);

  /** With the skill, and for a task also without. */
  const jobsOf = (proposal: Proposal, index: number): Job[] => {
    const file = join(skill.dir, "SKILL.md");
    const id = `proposal-${index + 1}`;
    const fields = { id, mode: "stochastic", samples: ATTEMPTS, ...caseFieldsOf(proposal, skill) };
    const parsed = parseCase(formatJson(fields), displayPath(settings.root, file));
    const entry = "definition" in parsed ? resolve(parsed, owner, file) : parsed;
    if ("problems" in entry) throw new Refusal(entry.problems[0] ?? { message: "The case cannot be read." });
    if (entry.trigger) return [{ entry, folder: "with" }];
    return [
      { entry: fitTo(entry, skill), folder: "with" },
      { entry: { ...fitTo(entry), id: `${id}-without-skill` }, folder: "without" },
    ];
  };

  const options = { trigger: "draft", runPrefix: "draft", flat: true };
  return withEvaluator({ ...withOneTier(settings), reports: [] }, host, options, async (evaluator) => {
    const { model, proposals } = await propose(evaluator, skill, LARGEST_PROPOSAL.flatMap(jobsOf));
    const jobs = proposals.map(jobsOf);
    const results = await evaluator.evaluate(jobs.flat());
    const { state, verdict, spend } = await evaluator.finish(results);
    if (state !== "finished") throw new Refusal({ message: "Drafting was stopped, and nothing was written." });

    const tried = proposals.map((proposal, index) => ({
      proposal,
      findings: findingsOf(proposal, results.splice(0, jobs[index]?.length)),
    }));
    const kept = tried.flatMap(({ proposal, findings }): Proposal[] => {
      const statements = findings.filter(({ dropped }) => !dropped).map(({ text }) => text);
      return statements.length === 0 ? [] : ["statements" in proposal ? { ...proposal, statements } : proposal];
    });
    // Queries alone would make a skill count as covered, whatever its body says.
    const isWorthWriting = owner.evalFiles.length > 0 || kept.some((each) => "statements" in each);
    const files = isWorthWriting ? writeCases(kept, skill, model, settings) : [];
    const findings = tried.flatMap((each) => each.findings);
    const lines = [
      ...findings.map(({ text, dropped }) => (dropped ? `dropped ${text} (${dropped})` : `kept    ${text}`)),
      "",
      ...files.map((file) => `wrote ${file}`),
      ...(await ignoredByGit(settings.root, files, host)),
      files.length > 0
        ? "A model drafted these from what the skill says, right or wrong. Read them before you commit them."
        : "Nothing was written: no statement was seen to hold with the skill and fail without it.",
      `The attempts are in ${evaluator.runDir}`,
    ];
    const isComplete = files.length > 0 && !findings.some(({ unmeasured }) => unmeasured);
    return {
      document: { files, findings, spend },
      preface: () => lines.map((line) => terminalText(oneLine(line))).join("\n"),
      exitCode: isComplete ? 0 : STRICT_EXIT_CODES[verdict === "ERROR" ? "ERROR" : "INDETERMINATE"],
    };
  });
}

async function propose({ runContext, statePrice }: Evaluator, skill: Skill, largest: Job[]) {
  const { settings, agent, host } = runContext;
  const agentModel = defaultModel(settings, agent);
  if (agentModel === undefined) throw new Refusal({ message: MODEL_MISSING.message });
  const model = settings.judge.model ?? agentModel;
  const refusal = ({ message }: { message: string }) =>
    new Refusal({ message: `No case was drafted. ${runContext.redactor().text(message)}` });
  await statePrice(largest);
  const entry = largest[0]?.entry;
  const fault = entry && !isMalformed(entry) && (await runContext.obstacleTo(entry.runner, agentModel));
  if (fault) throw refusal(fault);
  const reply = await scheduledJudge(runContext)(proposalRequest(model, skill), host.signal);
  if (reply.status === "failed") throw refusal(reply.fault);
  return { model, proposals: readProposals(runContext.redactor().text(reply.text)) };
}

function findingsOf(proposal: Proposal, sides: CaseResult[]): DraftOutcome[] {
  const isTask = "statements" in proposal;
  const texts = isTask
    ? proposal.statements
    : [`${proposal.should_trigger ? "Loads" : "Does not load"} for: ${proposal.prompt}`];
  return texts.map((text, position) => {
    const tallies = sides.map(({ checks }) => checks.filter((check) => !isFromSampling(check))[position]?.tally);
    const [withSkill, without] = tallies;
    if (withSkill?.failures) return { text, dropped: "it fails with the skill" };
    if (without?.passes) return { text, dropped: "it holds without the skill" };
    const open = sides.find((_, side) => tallies[side]?.[side === 0 ? "passes" : "failures"] !== ATTEMPTS);
    return open ? { text, dropped: `not measured: ${reasonOf(open)}`, unmeasured: true } : { text };
  });
}

/** Each takes the first name that neither a case nor a file has. */
function writeCases(proposals: Proposal[], skill: Skill, model: string, settings: Settings) {
  const existing = unlessRefused(() => loadSuite(settings, { skills: [skill.name] }));
  const taken = new Set(existing?.entries.map(({ id }) => id));
  const mark = `# Model-drafted by ${oneLine(model)}, with \`eval-harness draft\`.`;
  return proposals.map((proposal) => {
    const isTask = "statements" in proposal;
    for (let number = 1; ; number++) {
      const id = `drafted-${isTask ? "" : "trigger-"}${number}`;
      const file = join(skill.dir, "evals/cases", `${id}.yaml`);
      const fields = { id, mode: "adaptive", ...(isTask && { ratchet: true }), ...caseFieldsOf(proposal, skill) };
      const text = `${schemaHint(file, settings.root, "case")}\n${mark}\n${stringify(fields)}`;
      if (!taken.has(id) && createFile(file, text)) return displayPath(settings.root, file);
    }
  });
}
