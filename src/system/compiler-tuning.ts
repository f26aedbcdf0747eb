/** By Node's major version, since V8 renames its flags and complains of one that it does not know. */
const LATER_OPTIMISING: Record<string, { thorough: string; quick?: string }> = {
  20: { thorough: "--interrupt-budget=3000000" },
  24: { thorough: "--invocation-count-for-turbofan=300000", quick: "--invocation-count-for-maglev=4000" },
};

/**
 * Our work is wide and shallow, so V8's thorough compiler takes more of a core than it saves on all but the hottest code.
 * Beside agents, so does its quick one. This holds for the whole process, so it is the command's alone and not the API's.
 */
export function optimiseOnlyHottestCode({ besideAgents = false } = {}): void {
  const later = LATER_OPTIMISING[Number.parseInt(process.versions.node, 10)];
  if (!later) return;
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString(`${later.thorough} --wasm-tiering-budget=100000000`);
  if (besideAgents && later.quick) setFlagsFromString(later.quick);
}
