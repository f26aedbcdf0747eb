import { type Block, flatten, note, type SingleBlock, type Text, type TextWriter, writeText } from "./document.ts";
import { htmlText } from "./escape.ts";

export const HTML: TextWriter = {
  plain: (text) => htmlText(text).replace(/(?<![\w`])`([^`]+)`(?![\w`])/g, "<code>$1</code>"),
  code: (text) => `<code>${htmlText(text)}</code>`,
  strong: (written) => `<strong>${written}</strong>`,
  link: (label, url) => `<a href="${htmlText(url)}">${htmlText(label)}</a>`,
  badge: ({ badge, tone }) => `<span class="badge ${tone}">${htmlText(badge)}</span>`,
};

export function inlineHtml(text: Text): string {
  return writeText(text, HTML);
}

export function toHtml(...blocks: Block[]): string {
  return flatten(blocks).map(blockHtml).join("");
}

export function preformatted(text: string, language: "text" | "diff" | "sh" = "text"): string {
  const content = language === "diff" ? text.split("\n").map(diffLine).join("") : htmlText(text);
  return `<pre class="${language}"><code>${content}</code></pre>`;
}

function diffLine(line: string): string {
  const kind = { "+": "added", "-": "removed", "@": "range" }[line.charAt(0)] ?? "same";
  return `<span class="${kind}">${htmlText(line)}\n</span>`;
}

function blockHtml(block: SingleBlock): string {
  switch (block.type) {
    case "heading":
      return block.level === 1 ? `<h1>${inlineHtml(block.text)}</h1>` : `<h3>${inlineHtml(block.text)}</h3>`;
    case "paragraph":
      return `<p${block.quiet ? ' class="quiet"' : ""}>${inlineHtml(block.text)}</p>`;
    case "list":
      return `<ul>${block.items.map((item) => `<li>${inlineHtml(item)}</li>`).join("")}</ul>`;
    case "table": {
      const head = block.columns.map((column) => `<th scope="col">${htmlText(column)}</th>`).join("");
      const rows = block.rows.map((row) => `<tr>${row.map((cell) => `<td>${inlineHtml(cell)}</td>`).join("")}</tr>`);
      return `<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${rows.join("")}</tbody></table></div>`;
    }
    case "verbatim": {
      const caption = block.label === undefined ? "" : `<figcaption>${htmlText(block.label)}</figcaption>`;
      return `<figure>${caption}${preformatted(block.text, block.language)}</figure>`;
    }
    case "fold":
      return detailsHtml(inlineHtml(block.summary), toHtml(block.blocks), block.open);
  }
}

/** Both parts are HTML already. */
export function detailsHtml(summary: string, content: string, open = false): string {
  return `<details${open ? " open" : ""}><summary>${summary}</summary>${content}</details>`;
}

export function sideBySide(...columns: string[]): string {
  return `<div class="sides">${columns.map((column) => `<div>${column}</div>`).join("")}</div>`;
}

export const remark = (text: Text) => toHtml(note(text));
