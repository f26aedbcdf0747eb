const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\\": "\\",
  '"': '"',
};
const ESCAPE = /\\(?:[0-7]{1,3}|x[0-9a-fA-F]{1,2}|.)/gs;
const ESCAPE_OR_DIRECTIVE = new RegExp(`${ESCAPE.source}|%.?`, "gs");

/** `printf` with `%s`, `%b`, `%d` and `%%`. As in a shell, the format is used again while arguments are left. */
export function printf(format: string, values: readonly string[]): string {
  let used = 0;
  const next = () => values[used++] ?? "";
  const expand = (token: string): string => {
    if (token.startsWith("\\")) return decodeEscape(token);
    if (token === "%%") return "%";
    if (token === "%s") return next();
    if (token === "%b") return next().replace(ESCAPE, decodeEscape);
    if (token === "%d") return integerOf(next());
    throw new Error("`printf` takes only %s, %b, %d and %% here");
  };
  let output = "";
  do output += format.replace(ESCAPE_OR_DIRECTIVE, expand);
  while (used > 0 && used < values.length);
  return output;
}

function decodeEscape(token: string): string {
  const body = token.slice(1);
  if (/^[0-7]/.test(body)) return String.fromCharCode(Number.parseInt(body, 8));
  if (/^x./.test(body)) return String.fromCharCode(Number.parseInt(body.slice(1), 16));
  return ESCAPES[body] ?? token;
}

function integerOf(value: string): string {
  if (!/^([-+]?\d+)?$/.test(value)) throw new Error(`\`printf %d\` needs a whole number, not \`${value}\``);
  return String(BigInt(value));
}
