import MarkdownIt from "markdown-it";

const parser = new MarkdownIt({ html: true, linkify: true });
// GitHub links a bare address only if it starts with a scheme or `www.`.
parser.linkify.set({ fuzzyLink: false });

function textOf(html: string): string {
  return parser.utils.unescapeAll(html.replace(/<[^>]*>/g, "").replaceAll("\\", "\\\\"));
}

/** Markdown as a reader gets it from a real parser. */
export function readAs(markdown: string) {
  const html = parser.render(markdown);
  const tags = [...html.matchAll(/<([^\s>]+)/g)].map(([, tag]) => tag);
  const cellsOf = (row: string) => [...row.matchAll(/<td>(.*?)<\/td>/g)].map(([, cell = ""]) => textOf(cell));
  return {
    html,
    tags,
    count: (name: string) => tags.filter((tag) => tag === name).length,
    text: textOf(html).replace(/\n+/g, "\n"),
    /** What GitHub searches for mentions, references and addresses. */
    prose: textOf(html.replace(/<code.*?<\/code>/gs, " ")),
    rows: html
      .split("<tr>")
      .map(cellsOf)
      .filter((cells) => cells.length > 0),
  };
}
