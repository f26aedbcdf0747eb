export interface Annotation {
  level: string;
  message: string;
  title?: string;
  file?: string;
  line?: string;
}

export interface RunnerCommand {
  name: string;
  properties: Record<string, string>;
  message: string;
}

const unescapeText = (text: string) => text.replace(/%(0D|0A|3A|2C|25)/g, decodeURIComponent);

/** The commands that a runner would obey: `::name::` after leading spaces, and the old `##[name]` anywhere. */
export function readCommands(log: string): RunnerCommand[] {
  const commands: RunnerCommand[] = [];
  let resumeToken: string | undefined;
  for (const line of log.split(/\r\n|\r|\n/)) {
    const match = /^\s*::([\w-]+)(?: (.*?))?::(.*)/.exec(line) ?? /##\[([\w-]+)(?: (.*?))?\](.*)/.exec(line);
    const [, name, list = "", message = ""] = match ?? [];
    if (name === undefined) continue;
    if (resumeToken !== undefined) {
      if (name === resumeToken) resumeToken = undefined;
    } else if (name === "stop-commands") {
      resumeToken = message;
    } else {
      const properties = [...list.matchAll(/(\w+)=([^,]*)/g)].map(([, key, value = ""]) => [key, unescapeText(value)]);
      commands.push({ name, properties: Object.fromEntries(properties), message: unescapeText(message) });
    }
  }
  return commands;
}

export function annotationsIn(commands: RunnerCommand[]): Annotation[] {
  return commands
    .filter(({ name }) => ["error", "warning", "notice"].includes(name))
    .map(({ name, properties, message }) => ({ ...properties, level: name, message }));
}

/** The content of a `GITHUB_OUTPUT` file. */
export function readOutputs(text: string): Record<string, string> {
  const entries = [...text.matchAll(/^([\w-]+)(?:=(.*)|<<(.+)\n([\s\S]*?)\n\3)$/gm)];
  return Object.fromEntries(entries.map(([, name, short, , long]) => [name, short ?? long]));
}
