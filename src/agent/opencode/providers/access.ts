import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../../model/host.ts";
import { suggestKey } from "../../../system/nearest-key.ts";
import { pickVariables } from "../../../system/sandbox/host.ts";
import { FaultError } from "../../fault.ts";
import { ANTHROPIC } from "../../gateway/apis.ts";
import { keysAmong, splitModel } from "../../provider.ts";
import { SILENCE_MS } from "../../turn.ts";
import { type ConfigObject, objectAt } from "../config-object.ts";
import { assumeModel, type CatalogueEntry, isSlip } from "./catalogue.ts";
import type { UserSetup } from "./user-config.ts";

/** What a server needs in order to call one model. */
export type ProviderAccess = Awaited<ReturnType<typeof resolveAccess>>;

/** Providers whose client finds credentials for itself: the variables that it reads, and its files below HOME. */
const CLOUDS = [
  {
    provider: /^amazon-bedrock/,
    variables: /^AWS_/,
    files: { AWS_SHARED_CREDENTIALS_FILE: ".aws/credentials", AWS_CONFIG_FILE: ".aws/config" },
  },
  {
    provider: /^google-vertex/,
    variables: /^(GOOGLE|GCP|GCLOUD|VERTEX)_/,
    files: { GOOGLE_APPLICATION_CREDENTIALS: ".config/gcloud/application_default_credentials.json" },
  },
];

/** Throws the fault that keeps the model from being called at all. */
export async function resolveAccess(
  model: string,
  setup: UserSetup,
  env: Environment,
  lookUp: (providerID: string) => Promise<CatalogueEntry | null>,
  skipAuthCheck = false,
) {
  const { providerID, modelID } = splitModel(model);
  checkEnabled(model, setup);
  const declared = objectAt(setup.providers, providerID);
  const isListed = Object.hasOwn(objectAt(declared, "models"), modelID);
  const entry = isListed && standsAlone(providerID, declared, env) ? null : await lookUp(providerID);
  const builtIn = entry?.models[modelID];
  const known = [...Object.keys(objectAt(declared, "models")), ...Object.keys(entry?.models ?? {})];
  const isUnlisted = !isListed && !builtIn;
  if (isUnlisted && (!entry || isSlip(modelID, known))) throw unknownModel(model, known);

  const variableNames = Array.isArray(declared.env) ? declared.env.map(String) : (entry?.env ?? []);
  const keyNames = keysAmong(variableNames);
  // Of several that are set, the longest name is the least likely to be meant for another service.
  const key = keyNames
    .toSorted((a, b) => b.length - a.length)
    .map((name) => env[name])
    .find(Boolean);
  const login = setup.auth[providerID] ? objectAt(setup.auth, providerID) : undefined;
  // Of a provider's several variables, OpenCode passes on none as the key, and the provider's client reads only one.
  const needsPassing = key && variableNames.length > 1 && !cloudOf(providerID);
  const hasKey = login !== undefined || key !== undefined;
  if (!skipAuthCheck) checkKey(providerID, setup, keyNames, hasKey);

  const small: ConfigObject = entry ? { [providerID]: entry.small } : {};
  const { chunkTimeout = SILENCE_MS } = objectAt(declared, "options");
  const namedKeys = variableNames.flatMap((name) => (env[name] ? [[name, env[name]]] : []));
  const isAlias = objectAt(declared, "models", modelID).id !== undefined && entry !== null;
  return {
    providerID,
    modelID,
    /** Set if neither the catalogue nor the user's config has the model. */
    unlisted: isUnlisted && entry ? assumeModel(modelID, entry) : undefined,
    /** How long it may send nothing. */
    silenceMs: typeof chunkTimeout === "number" ? chunkTimeout : undefined,
    /** Its part of a small catalogue, or `whole` if only OpenCode's own will do. */
    catalogue: builtIn?.exact === false || isAlias || login?.type === "oauth" ? ("whole" as const) : small,
    // A workflow passes a secret that does not exist as an empty variable.
    variables: Object.fromEntries([
      ...Object.entries(providerVariables(providerID, env)).filter(([, value]) => value),
      ...namedKeys,
      ...withVersion(providerID, env.ANTHROPIC_BASE_URL),
    ]),
    /** Its options, where the user's config sets no others. */
    options: needsPassing && !login ? { apiKey: key } : {},
    takesTemperature: (objectAt(declared, "models", modelID).temperature ?? builtIn?.temperature) !== false,
  };
}

/** Claude Code takes this address without its version, and its judge is called from here. */
function withVersion(providerID: string, address: string | undefined): string[][] {
  const lacksIt = providerID === ANTHROPIC.provider && address && !/\/v\d[^/]*\/*$/.test(address);
  return lacksIt ? [[ANTHROPIC.addressVariable, ANTHROPIC.baseUrl(address)]] : [];
}

function cloudOf(providerID: string) {
  return CLOUDS.find(({ provider }) => provider.test(providerID));
}

/** Those named after the provider, such as `ANTHROPIC_BASE_URL`. Never OpenCode's own, or the job's. */
export function providerVariables(providerID: string, env: Environment): Record<string, string> {
  const cloud = cloudOf(providerID);
  if (cloud) {
    const files = Object.entries(cloud.files).map(([name, file]) => [name, join(env.HOME ?? "/", file)] as const);
    return {
      ...Object.fromEntries(files.filter(([, file]) => existsSync(file))),
      ...pickVariables(env, cloud.variables),
    };
  }
  const vendor = providerID.toUpperCase().match(/^[A-Z0-9]+/)?.[0];
  if (!vendor || ["OPENCODE", "GITHUB", "ACTIONS", "INPUT", "RUNNER", "EVAL", "XDG"].includes(vendor)) return {};
  return pickVariables(env, new RegExp(`^${vendor}_`));
}

/** A custom provider names its package, address and key itself, so the catalogue has nothing to add. */
function standsAlone(providerID: string, declared: ConfigObject, env: Environment): boolean {
  const options = objectAt(declared, "options");
  const namesItsKey = options.apiKey !== undefined || declared.env !== undefined;
  const needsNoKey = Object.keys(providerVariables(providerID, env)).length === 0;
  return Boolean(declared.npm && (options.baseURL ?? declared.api)) && (namesItsKey || needsNoKey);
}

function checkEnabled(model: string, { enabledProviders, disabledProviders }: UserSetup): void {
  const { providerID, modelID } = splitModel(model);
  if (!providerID || !modelID) {
    throw new FaultError("configuration", `"${model}" is not a model's name. Write it as provider/model.`);
  }
  if (disabledProviders?.includes(providerID) || enabledProviders?.includes(providerID) === false) {
    const fix = "Change `enabled_providers` or `disabled_providers` there, or choose another model.";
    throw new FaultError("configuration", `Your OpenCode configuration turns off the provider of ${model}. ${fix}`);
  }
}

function checkKey(providerID: string, setup: UserSetup, keyNames: string[], hasKey: boolean): void {
  const { apiKey, headers, baseURL } = objectAt(setup.providers, providerID, "options");
  const findsItsOwn = providerID === "opencode" || cloudOf(providerID) !== undefined;
  const mayNeedNone = findsItsOwn || keyNames.length === 0 || headers !== undefined || baseURL !== undefined;
  // OpenCode sends an empty `apiKey` as it is, even when it has a login.
  if (apiKey === undefined ? hasKey || mayNeedNone : apiKey !== "") return;
  const problem =
    apiKey === ""
      ? `${setup.gaps[providerID] ?? "its `apiKey` is empty"}.`
      : `${keyNames.join(" or ")} is not set or is empty. Set it, or run \`opencode auth login\`.`;
  throw new FaultError("authentication", `There is no API key for the provider "${providerID}": ${problem}`);
}

function unknownModel(model: string, known: string[]): FaultError {
  const { providerID, modelID } = splitModel(model);
  const fix =
    known.length > 0
      ? `${suggestKey(modelID, known)} If the name is right, declare the model in your OpenCode configuration.`
      : `Declare the provider "${providerID}" and its models in your OpenCode configuration.`;
  return new FaultError("unknown_model", `OpenCode does not know the model ${model}. ${fix}`);
}
