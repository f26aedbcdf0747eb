import { judgeService } from "../../agent/judge-service.ts";
import { keysAmong, splitModel } from "../../agent/provider.ts";
import { withRuntime } from "../../agent/runtime.ts";
import type { Host } from "../../model/host.ts";
import { messageOf } from "../../model/problem.ts";
import type { Settings } from "../../model/settings.ts";

/** It names a file, which a login step writes. */
const CREDENTIALS_FILE = "GOOGLE_APPLICATION_CREDENTIALS";

/** What a workflow must pass for a model: the `lines` of the step's `env`, and the `steps` left to the user. */
export async function findProviderVariables(model: string, settings: Settings, host: Host) {
  const byHand = (why: string) => ({
    lines: [],
    steps: [`If ${model} needs a key, pass it under \`env\` in the workflow. ${why}`],
  });
  try {
    const { providerID } = splitModel(model);
    const names = await withRuntime(settings, host, (runtime) => judgeService.variableNames(providerID, runtime));
    return names.length > 0 ? describeVariables(model, names) : byHand("No variable is known for its provider.");
  } catch (error) {
    return byHand(`${judgeService.title} could not be asked for its name: ${messageOf(error)}`);
  }
}

function describeVariables(model: string, all: string[]) {
  const names = [...new Set(all)].filter((name) => /^\w+$/.test(name) && name !== CREDENTIALS_FILE);
  const needsLogin = all.includes(CREDENTIALS_FILE);
  const keys = needsLogin ? [] : keysAmong(names);
  // GitHub keeps names that start with GITHUB_ for itself, and the job's own token cannot call a model.
  const stored = (name: string) => name.replace(/^GITHUB_/, "MODEL_GITHUB_");
  const others = names.filter((name) => !keys.includes(name));
  const steps = [
    keys.length === 1 && `Add the repository secret ${keys.map(stored)}, for ${model}.`,
    keys.length > 1 && `Of the repository secrets ${keys.map(stored).join(", ")}, add what you use for ${model}.`,
    others.length > 0 && `Add the repository variable${others.length > 1 ? "s" : ""} ${others.join(", ")}.`,
    needsLogin && `Add a step that sets ${CREDENTIALS_FILE}, such as google-github-actions/auth, before ours.`,
  ];
  return {
    lines: names.map((name) => `${name}: \${{ ${keys.includes(name) ? "secrets" : "vars"}.${stored(name)} }}`),
    steps: steps.filter((step) => step !== false),
  };
}
