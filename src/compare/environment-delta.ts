import { isDeepStrictEqual } from "node:util";
import type { EnvironmentManifest } from "../model/environment.ts";
import type { EnvironmentDelta } from "../model/results/attribution.ts";
import { isJsonObject } from "../system/json-values.ts";

/** These only repeat other keys, and the last three hold the model, which a portable baseline ignores. */
const DIGESTS = ["truth_sha", "inputs_sha", "noticed_sha", "outline_sha"];
const NEVER_COMPARED = ["schema_version", "timestamp", "portable", ...DIGESTS];
const NOT_PORTABLE = ["model_id", "opencode_version"];

/** The keys that both manifests have and that differ. Of a map, the details hold only the entries that differ. */
export function environmentDelta(baseline: EnvironmentManifest, current: EnvironmentManifest): EnvironmentDelta {
  const ignored = baseline.portable ? [...NEVER_COMPARED, ...NOT_PORTABLE] : NEVER_COMPARED;
  // The loss of the tool manifest is itself evidence, provided that the case got as far as looking for it.
  const isRecorded = (key: string) =>
    current[key] !== undefined || (key === "tool_manifest_sha" && current.prompt_sha !== undefined);
  const changed = differingKeys(baseline, current).filter(
    (key) => !ignored.includes(key) && baseline[key] !== undefined && isRecorded(key),
  );
  return {
    keys_changed: changed,
    details: Object.fromEntries(changed.map((key) => [key, difference(baseline[key], current[key])])),
  };
}

export function differingKeys(before: Record<string, unknown> = {}, after: Record<string, unknown> = {}): string[] {
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].filter((key) => !isDeepStrictEqual(before[key], after[key])).sort();
}

function difference(baseline: unknown, current: unknown): { baseline: unknown; current: unknown } {
  if (!isJsonObject(baseline) || !isJsonObject(current))
    return { baseline: baseline ?? null, current: current ?? null };
  const entries = differingKeys(baseline, current).map((key) => ({ key, ...difference(baseline[key], current[key]) }));
  return {
    baseline: Object.fromEntries(entries.map((entry) => [entry.key, entry.baseline])),
    current: Object.fromEntries(entries.map((entry) => [entry.key, entry.current])),
  };
}
