// Text from a user or a model passes through one of these on its way out, so that it stays text.
import { unicodeEscape } from "../../model/text.ts";

/** Control characters but tab and line feed, and the marks that reorder or break the text around them. */
const INVISIBLE = /[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]|\p{Cs}/gu;

export function showControls(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(INVISIBLE, unicodeEscape);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, (space) => (/[\r\n\t]/.test(space) ? " " : space)).trim();
}

export function terminalText(text: string): string {
  return defuseCommands(showControls(text));
}

/** GitHub's runner obeys `::command::` at the start of a line, and `##[command]` anywhere in it. */
export function defuseCommands(text: string): string {
  return text.replaceAll("##[", "##\\[").replace(/^([^\S\n]*)::/gm, "$1\\::");
}

/** JSON that parses to the same value, and does nothing to a terminal or a runner. */
export function terminalJson(json: string): string {
  return showControls(json).replaceAll("##[", "##\\u005b");
}

/** For an element's content or a quoted attribute, in HTML or XML. */
export function htmlText(text: string): string {
  return showControls(text).replace(/[&<>"']/g, characterReference);
}

/** An XML parser turns a literal line feed or tab in an attribute into a space. */
export function xmlAttribute(text: string): string {
  return htmlText(text).replace(/[\t\n]/g, characterReference);
}

/** JSON that cannot end the `<script>` element which holds it. */
export function scriptJson(value: unknown): string {
  return JSON.stringify(value).replace(/<(?=!--|\/?script)/gi, "\\u003c");
}

function characterReference(character: string): string {
  return `&#${character.charCodeAt(0)};`;
}

/** Code is not escaped, so a word joiner keeps it from spelling the marker by which the bot knows its comment. */
function verbatim(text: string): string {
  return showControls(text).replace(/<!--(?=\s*eval-harness)/g, "<!--\u2060");
}

function backticksAround(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

export function markdownCode(text: string): string {
  const content = verbatim(oneLine(text)) || " ";
  const ticks = backticksAround(content, 1);
  const padding = content.includes("`") ? " " : "";
  return `${ticks}${padding}${content}${padding}${ticks}`;
}

export function markdownFence(text: string, language = "text"): string {
  const content = verbatim(text);
  const ticks = backticksAround(content, 3);
  return `${ticks}${language}\n${content}\n${ticks}`;
}

/** GitHub makes mentions, references, links and emoji from the rendered text, where only code is left alone. */
const ACTIVE_WORD = /@|#\d|:\/\/|www\.|GH-\d|:[\w+-]+:/i;

/** Prose on one line. Our own messages mark code with backticks, and that is the only markup kept. */
export function markdownText(text: string): string {
  const words = text.replace(/\s+/g, " ").match(/(?<![\w`])`[^`]+`(?![\w`])|[^ `]+|./g) ?? [];
  return joinMarkdown(words.map(markdownWord));
}

/** Two code spans that touch would read as one longer run of backticks. */
export function joinMarkdown(parts: readonly string[]): string {
  const present = parts.filter((part) => part !== "");
  return present
    .map((part, at) => (part.startsWith("`") && present[at - 1]?.endsWith("`") ? ` ${part}` : part))
    .join("");
}

function markdownWord(word: string): string {
  if (word.length > 2 && word.startsWith("`")) return markdownCode(word.slice(1, -1));
  if (ACTIVE_WORD.test(word)) return markdownCode(word);
  return showControls(word)
    .replace(/[&<>`\\]|\$(?![\d.]+[,;)]?$)/g, characterReference)
    .replace(/[*[\]~]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}

/** For Markdown that is already escaped. A table splits at a pipe even inside code. */
export function markdownCell(markdown: string): string {
  // Parsers disagree on whether a backslash before the escaped pipe cancels the escape, so the two are kept apart.
  return markdown.replaceAll("\\|", "\\\u2060|").replaceAll("|", "\\|");
}
