/** A key and its value, a list of strings, or a line that is one item of such a list. */
const JSON_SIGN = /"[ \t]*:[ \t]*["[{]|\[[ \t]*"|^[ \t]*".*",?$/m;
const QUOTE_OR_ESCAPE = /"|\\./g;
const ESCAPE = /\\(u[0-9a-fA-F]{4}|["\\/bfnrt])/g;
/** A model's API gives a tool's arguments as JSON within a JSON string, and a log may wrap that once more. */
const DEEPEST = 3;

export function holdsJsonStrings(text: string): boolean {
  return JSON_SIGN.test(text);
}

/** The decoded strings of any JSON in a text. It need not parse: it may be one line of a document, or follow a log prefix. */
export function jsonStringsIn(text: string, depth = 1): string[] {
  if (depth > DEEPEST || !text.includes('"')) return [];
  const strings = text.split("\n").filter(holdsJsonStrings).flatMap(stringsOfLine);
  return [...strings, ...strings.flatMap((string) => jsonStringsIn(string, depth + 1))];
}

function stringsOfLine(line: string): string[] {
  const bodies: string[] = [];
  let start: number | undefined;
  for (const { 0: token, index } of line.matchAll(QUOTE_OR_ESCAPE)) {
    if (token !== '"') continue;
    // What a colon follows is a key.
    if (start !== undefined && line[index + 1] !== ":") bodies.push(line.slice(start, index));
    start = start === undefined ? index + 1 : undefined;
  }
  if (start !== undefined) bodies.push(line.slice(start));
  return bodies.map((body) => body.replace(ESCAPE, (sequence) => JSON.parse(`"${sequence}"`)));
}
