import { join } from "node:path";

// Apart from the rest of a server's home, because our plugin loads this inside the server.

export const dataFolderOf = (home: string) => join(home, ".local/share/opencode");

/** Where OpenCode saves long tool output, for all attempts. */
export const savedOutputOf = (home: string) => join(dataFolderOf(home), "tool-output");
