/** By Node's major version, since V8 renames its flags and complains of one that it does not know. */
const LATER_OPTIMISING: Record<string, string> = {
  20: "--interrupt-budget=3000000",
  24: "--invocation-count-for-turbofan=300000",
};

/**
 * Our work is wide and shallow, so V8's thorough compiler takes more of a core than it saves on all but the hottest code.
 * This holds for the whole process, so it is the command's alone and not the API's.
 */
export function optimiseOnlyHottestCode(): void {
  const flag = LATER_OPTIMISING[Number.parseInt(process.versions.node, 10)];
  if (flag) process.getBuiltinModule("node:v8").setFlagsFromString(`${flag} --wasm-tiering-budget=100000000`);
}
