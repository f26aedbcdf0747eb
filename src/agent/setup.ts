import { canonicalDigest } from "../evidence/digest.ts";
import { createRedactor, SECRET_FOR_JUDGE, secretsIn } from "../evidence/secrets/redaction.ts";
import type { Judge } from "../model/agent.ts";
import type { Environment } from "../model/host.ts";
import { unlessThrown } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { NO_USAGE } from "../model/usage.ts";
import { mapTexts, textsUnder } from "../system/json-values.ts";
import { once } from "../system/memo.ts";
import { faultOf } from "./fault.ts";
import { judgeService, type UserSetup } from "./judge-service.ts";
import { splitModel } from "./provider.ts";
import { oncePerRun, type Runtime } from "./runtime.ts";
import { setupCodeDigests } from "./server-code.ts";

const ADDRESS_NAME = /URL|ENDPOINT|REGION|LOCATION|RESOURCE/;
const SECRET_KEY = /auth|credential|key|password|secret|token|cookie|^(access|refresh)$/i;
/** Switches, numbers and placeholders such as `true`, `8080` or `ollama`. Redacting them would garble evidence. */
const HARMLESS =
  /^(.{0,5}|[A-Za-z][a-z]{5,6}|[A-Z]{6,7}|v?[\d.]{6,7}|production|development|localhost|disabled|required|optional|complete|measured)$/s;
/** The password in an address, the key after its scheme, and each line of a PEM key: programs print them alone. */
const PARTS = [
  /(?<=^\w[\w+.-]*:\/\/[^\s:/@]*:)[^\s/]+(?=@)/g,
  /(?<=^(?:Bearer|Basic|token) +)\S+/gi,
  /(?<=\n|\\n)[A-Za-z\d+/=]{16,}(?=\r?\n|\\n|$)/g,
];

/** The keys of the user's set-up, what its references gave, and the secrets among the host's variables. */
export function secretsOf(setup: UserSetup | undefined, env: Environment): string[] {
  const whole = [
    ...secretsIn(env),
    ...textsUnder([setup?.providers, setup?.auth, setup?.config, setup?.variables], SECRET_KEY),
    ...(setup?.referenced ?? []),
  ];
  const parts = whole.flatMap((value) => PARTS.flatMap((part) => value.match(part) ?? []));
  return [...new Set([...whole, ...parts])].filter((value) => !HARMLESS.test(value.trim()));
}

export const knownSecretsOf = oncePerRun((runtime) => {
  const { host, password } = runtime;
  // Whatever needs the set-up reports why it cannot be read.
  const secrets = unlessThrown(() => secretsOf(judgeService.setupOf(runtime), host.env));
  return [...(secrets ?? secretsOf(undefined, host.env)), password];
});

/** It is shown no secret, and never rejects. */
export const judgeOf = oncePerRun((runtime): Judge => {
  const redactor = once(() => createRedactor(knownSecretsOf(runtime), SECRET_FOR_JUDGE));
  return (request, signal) =>
    judgeService
      .ask({ ...request, prompt: redactor().text(request.prompt) }, runtime, signal)
      .catch((error) => ({ status: "failed", fault: faultOf(error, signal), usage: NO_USAGE }));
});

/** The model of the user's own set-up, where no agent is to run. It is read when first needed. */
export function openSetup(settings: Settings, env: Environment) {
  return { defaultModel: once(() => judgeService.readSetup(settings, env).model) };
}

const codeDigestsOf = oncePerRun(({ settings, host }) => setupCodeDigests(settings, host.env));

/** A new key does not change it; a new address, model option, shell variable or line of a plugin does. */
export function setupDigest(model: string, runtime: Runtime): string {
  const { settings, host } = runtime;
  const { providers, config, variables } = judgeService.setupOf(runtime);
  const ofProvider = Object.entries(judgeService.providerVariables(splitModel(model).providerID, host.env));
  const addresses = Object.fromEntries(ofProvider.filter(([name]) => ADDRESS_NAME.test(name)));
  // Subagents may use the other providers, and so may the judge, whose votes are kept with the evidence.
  const shaping = { providers, addresses, config: { ...config, plugin: null }, variables };
  const isKey = (text: string, name: string) => name === "apiKey" || (SECRET_KEY.test(name) && !HARMLESS.test(text));
  return canonicalDigest({
    filled: mapTexts(shaping, (text, name) => (isKey(text, name) ? "" : text.replaceAll(settings.configRoot, ""))),
    // As text, because the order of permission rules matters.
    written: JSON.stringify([settings.opencode.config, settings.env]),
    plugins: codeDigestsOf(runtime),
    confined: settings.isolation !== "none",
  });
}
