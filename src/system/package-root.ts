import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** Our own top folder, whether this code runs from `src/` or from `dist/`. */
export function packageRoot(): string {
  const parent = dirname(dirname(fileURLToPath(import.meta.url)));
  return existsSync(join(parent, "package.json")) ? parent : dirname(parent);
}
