import { join } from "node:path";
import type { FileView } from "../../../system/sandbox/view.ts";
import type { Sandbox } from "../../workspace/sandbox.ts";
import type { ConfigObject } from "../config-object.ts";

/** What the harness tells its plugin about one directory. It lies beside the workdir, where the agent cannot write. */
export interface DirectoryConfig {
  /** Merged into the directory's configuration. */
  config: ConfigObject;
  /** Rules that the user's own may override. */
  permission: ConfigObject;
  /** Files to add to the system prompt. */
  instructions: string[];
  /** Absent for the judge, which has no tools. */
  attempt?: AttemptConfig;
}

export interface AttemptConfig {
  work: string;
  /** A confined shell sees this folder as `/tmp`. */
  tmp: string;
  view: FileView;
  shell: string;
  sandboxPid?: number;
  network?: Sandbox["network"];
  temperature?: number;
  stopOnSkill?: string;
  /** The harness answers the question tool. */
  hasUser?: boolean;
}

export function directoryConfigFile(directory: string): string {
  return join(directory, "../directory-config.json");
}
