import { printParseErrorCode, visit } from "jsonc-parser";
import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type ParsedNode,
  Parser,
  type YAMLError,
} from "yaml";
import { LIMITS } from "../../model/limits.ts";
import { Refusal } from "../../model/problem.ts";
import { isJsonObject } from "../../system/json-values.ts";
import { itemsOf, listNode, mappingNode, membersOf, type SourceNode } from "./source-node.ts";

// YAML and JSON text to nodes, under the same limits and with the same advice.

const MAX_NESTING = 64;
/** Parsing takes some hundreds of bytes for each. */
const MAX_TOKENS = 1_000_000;

interface OpenNode {
  line: number;
  children: Map<string | number, SourceNode>;
  /** In an object: the key whose value comes next. */
  key?: { name: string; line: number };
}

/** Parses JSON, forgiving comments and trailing commas. */
export function parseJson(text: string, file: string): SourceNode {
  if (text.trim() === "")
    throw new Refusal({ file, line: 1, message: "The file is empty.", fix: "Fill or delete it." });
  const top: OpenNode = { line: 1, children: new Map() };
  const open: OpenNode[] = [];
  const current = () => open.at(-1) ?? top;
  let count = 0;

  const add = (node: SourceNode) => {
    if (++count > MAX_TOKENS) throw tooManyTokens(file, node.line);
    const { children, key } = current();
    children.set(key?.name ?? children.size, { ...node, line: key?.line ?? node.line });
  };
  const begin = (_offset: number, _length: number, row: number) => {
    if (open.push({ line: row + 1, children: new Map() }) > MAX_NESTING) throw nestedTooDeeply(file, row + 1);
  };
  const end = (build: (closed: OpenNode) => SourceNode) => () => add(build(open.pop() ?? top));

  visit(
    text,
    {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end(({ children, line }) => mappingNode(children, line)),
      onArrayEnd: end(({ children, line }) => listNode([...children.values()], line)),
      onObjectProperty: (name, _offset, _length, row) => {
        const first = current().children.get(name);
        // Keys such as "//" and "_comment" are how people write comments in JSON.
        if (first && /^[a-z]/i.test(name)) throw repeatedKey(file, row + 1, name, first.line);
        current().key = { name, line: row + 1 };
      },
      onLiteralValue: (value: unknown, offset, length, row) => {
        const spelled = value !== null && typeof value !== "string";
        add({ value, line: row + 1, ...(spelled && { written: text.slice(offset, offset + length) }) });
      },
      onError: (code, _offset, _length, row, column) => {
        const cause = printParseErrorCode(code).replace(/(?<=.)[A-Z]/g, " $&");
        const message = `This is not valid JSON: ${cause.toLowerCase()} at column ${column + 1}.`;
        const fix = pasteFix(text, row + 1) ?? "Check the quotes, commas and backslashes there.";
        throw new Refusal({ file, line: row + 1, message, fix });
      },
    },
    { allowTrailingComma: true },
  );
  return top.children.get(0) ?? { value: null, line: 1 };
}

/**
 * Parses one YAML document. Aliases and repeated keys are handled here, in one pass,
 * because the library's own handling of both is quadratic.
 */
export function parseYaml(text: string, file: string): SourceNode {
  const lines = new LineCounter();
  const lineOf = (offset: number) => lines.linePos(offset).line;
  const document = composeDocument(text, file, lines);

  const anchors = new Map<string, { node: SourceNode; size: number; height: number }>();
  let size = 0;
  let deepest = 0;

  const convert = (node: ParsedNode | null, line: number, depth: number): SourceNode => {
    const anchored = isAlias(node) ? anchors.get(node.source) : undefined;
    const [sizeBefore, deepestBefore] = [size, deepest];
    deepest = depth + (anchored?.height ?? 0);
    size += anchored?.size ?? 1;
    if (deepest > MAX_NESTING) throw nestedTooDeeply(file, line);
    if (size > LIMITS.documentBytes) throw expandsTooFar(file, line);
    if (isAlias(node) && !anchored) throw unknownAlias(file, line, node.source);
    const converted = anchored ? { ...anchored.node, line } : convertContent(node, line, depth);
    if (node?.anchor) anchors.set(node.anchor, { node: converted, size: size - sizeBefore, height: deepest - depth });
    deepest = Math.max(deepest, deepestBefore);
    return converted;
  };

  const convertContent = (node: ParsedNode | null, line: number, depth: number): SourceNode => {
    if (isSeq(node)) {
      const items = node.items.map((item) => convert(item, lineOf(item.range[0]), depth + 1));
      return listNode(items, line);
    }
    if (isMap(node)) {
      const own = new Map<string, SourceNode>();
      for (const pair of node.items) {
        const keyLine = pair.key ? lineOf(pair.key.range[0]) : line;
        const key = keyText(convert(pair.key, keyLine, depth + 1), file);
        const first = own.get(key);
        if (first) throw repeatedKey(file, keyLine, key, first.line);
        own.set(key, convert(pair.value, keyLine, depth + 1));
      }
      return mappingNode(withMerged(own, file), line);
    }
    if (!isScalar(node)) return { value: null, line };
    if (node.value === null) return { value: null, line, ...(node.source === "null" && { written: node.source }) };
    size += node.source.length;
    return typeof node.value === "string"
      ? { value: node.value, line }
      : { value: node.value, line, written: node.source };
  };

  return convert(document.contents, document.contents ? lineOf(document.contents.range[0]) : 1, 0);
}

function keyText(key: SourceNode, file: string): string {
  if (!key.children) return key.written ?? String(key.value);
  throw new Refusal({ file, line: key.line, message: "A key here is a list or a mapping.", fix: QUOTE_IT });
}

/** Applies `<<: *anchor`. A mapping's own keys win, then the earlier of several anchors. */
function withMerged(own: Map<string, SourceNode>, file: string): Map<string, SourceNode> {
  const merge = own.get("<<");
  if (!merge) return own;
  own.delete("<<");
  for (const source of Array.isArray(merge.value) ? itemsOf(merge) : [merge]) {
    if (!isJsonObject(source.value)) {
      throw new Refusal({ file, line: merge.line, message: "`<<` merges only mappings.", fix: "Write `<<: *name`." });
    }
    for (const [key, child] of membersOf(source)) if (!own.has(key)) own.set(key, child);
  }
  return own;
}

function unknownAlias(file: string, line: number, name: string): Refusal {
  const fix = "Define the anchor first, or put text that starts with `*` in quotes.";
  return new Refusal({ file, line, message: `\`*${name}\` names no anchor above it.`, fix });
}

function expandsTooFar(file: string, line: number): Refusal {
  const message = `With its aliases expanded, the file is over the limit of ${LIMITS.documentBytes / 2 ** 20} MB.`;
  return new Refusal({ file, line, message, fix: "Use fewer aliases." });
}

const QUOTE_IT = "Check the indentation, and put text that holds `: ` or starts with a symbol in quotes.";
const FIXES: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_DQ_ESCAPE: "Use single quotes around text with backslashes.",
  MISSING_CHAR: "Close the quote or bracket, and check the indentation.",
};

/** The file's one document, or a refusal that names the line. Fills `lines`. */
function composeDocument(text: string, file: string, lines: LineCounter): Document.Parsed {
  const lineOf = (offset: number) => lines.linePos(offset).line;
  const plain = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const composer = new Composer({ uniqueKeys: false, resolveKnownTags: false });
  const [document, ...later] = composer.compose(tokensOf(plain, file, lines), true, plain.length);

  // A value that starts with `!` would silently lose its first word as an unknown tag.
  const error = document?.errors[0] ?? document?.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (error || !document) {
    const message = `This is not valid YAML: ${error?.message.slice(0, 200)}.`;
    const line = lineOf(error?.pos[0] ?? 0);
    throw new Refusal({ file, line, message, fix: pasteFix(plain, line) ?? (error && FIXES[error.code]) ?? QUOTE_IT });
  }
  // A closing `---` is a common habit, and starts only an empty document.
  const second = later.find(({ contents }) => contents && contents.range[1] > contents.range[0]);
  if (!second) return document;
  const message = "A second YAML document starts here.";
  throw new Refusal({ file, line: lineOf(second.range[0]), message, fix: "Give it its own file." });
}

/** Stops at a limit while reading, before the library has built anything large. */
function* tokensOf(text: string, file: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === "error") return;
    }
    // The stack also holds the document and the innermost value.
    if (parser.stack.length > MAX_NESTING + 2) throw nestedTooDeeply(file, lines.lineStarts.length);
    if (++count > MAX_TOKENS) throw tooManyTokens(file, lines.lineStarts.length);
  }
  yield* parser.end();
}

function nestedTooDeeply(file: string, line: number): Refusal {
  const message = `The file is over the limit of ${MAX_NESTING} levels of nesting.`;
  return new Refusal({ file, line, message, fix: "Flatten it." });
}

function repeatedKey(file: string, line: number, key: string, firstLine: number): Refusal {
  const message = `\`${key}\` is given twice, first on line ${firstLine}.`;
  return new Refusal({ file, line, message, fix: "Keep one of them." });
}

function tooManyTokens(file: string, line: number): Refusal {
  const message = `The file is over the limit of ${MAX_TOKENS.toLocaleString("en")} tokens.`;
  return new Refusal({ file, line, message, fix: "Split it, or move its data into a fixture." });
}

/** For a syntax error on a line that was pasted from a chat or a web page, where the cause is hard to see. */
function pasteFix(text: string, line: number): string | undefined {
  const content = text.split("\n", line)[line - 1] ?? "";
  if (content.startsWith("```")) return "Remove the Markdown code fence around the content.";
  if (content.includes("\u00a0")) return "Replace the no-break spaces on that line with ordinary ones.";
  return /[“”]/.test(content) ? "Check that line for curly quotes where straight ones belong." : undefined;
}
