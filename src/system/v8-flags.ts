// These hold for the whole process, so they are the command's alone and not the API's.

const NODE_MAJOR = Number.parseInt(process.versions.node, 10);
/** By Node's major version, since V8 renames its flags and complains of one that it does not know. */
const LATER_OPTIMISING: Record<string, { thorough: string; quick?: string }> = {
  20: { thorough: "--interrupt-budget=3000000" },
  24: { thorough: "--invocation-count-for-turbofan=300000", quick: "--invocation-count-for-maglev=4000" },
};

const setFlags = (flags: string) => process.getBuiltinModule("node:v8").setFlagsFromString(flags);

/** Our work is wide and shallow, so V8's thorough compiler costs more than it saves. Beside agents, so does its quick one. */
export function optimiseOnlyHottestCode({ besideAgents = false } = {}): void {
  const later = LATER_OPTIMISING[NODE_MAJOR];
  if (later) setFlags(`${later.thorough} --wasm-tiering-budget=100000000`);
  if (besideAgents && later?.quick) setFlags(later.quick);
}

export function tuneForManyManifests(): void {
  // Grading keeps little and discards much. Left alone, V8 answers with a heap that doubles the peak memory.
  setFlags("--semi-space-growth-factor=1");
  // The worker's young heap would then stay at 1 MB, and be collected every few manifests.
  setFlags("--min-semi-space-size=16");
  // The worker has the other core, so a collection would only wait for its helpers.
  setFlags("--no-parallel-scavenge");
  optimiseOnlyHottestCode();
  // A full collection in the worker, like each new guess at how long objects live, throws compiled code away.
  if (NODE_MAJOR === 24) setFlags("--initial-old-space-size=64 --no-allocation-site-pretenuring");
}
