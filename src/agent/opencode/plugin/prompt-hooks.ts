import { mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Model } from "@opencode-ai/sdk/v2/client";
import type { AttemptConfig } from "./directory-config.ts";

/** OpenCode marks cache breakpoints for these. Others cache by prefix, and some refuse a second system message. */
const TAKES_BREAKPOINTS = /anthropic|claude|alibaba/;

/** Keeps the start of a request, its tools and its first system block, the same in every attempt. */
export function promptHooks({ tmp, sandboxPid }: AttemptConfig) {
  mkdirSync(join(tmp, "opencode"), { recursive: true });
  const advertised = sandboxPid === undefined ? "$TMPDIR/opencode" : "/tmp/opencode";
  return {
    /** The bash tool offers the server's temporary folder, which the agent cannot use. */
    async "tool.definition"(_: unknown, tool: { description: string }) {
      tool.description = tool.description.replaceAll(join(tmpdir(), "opencode"), () => advertised);
    },

    /** The attempt's own paths start at `<env>`, and each block gets a breakpoint. */
    async "experimental.chat.system.transform"({ model }: { model: Model }, { system }: { system: string[] }) {
      const [whole = ""] = system;
      const at = whole.indexOf("\n<env>\n  Working directory: ");
      if (at > 0 && TAKES_BREAKPOINTS.test([model.providerID, model.id, model.api.id, model.api.npm].join())) {
        system.splice(0, 1, whole.slice(0, at), whole.slice(at + 1));
      }
    },
  };
}
