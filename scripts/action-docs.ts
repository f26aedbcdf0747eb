import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";

type Entries = Record<string, { description: string; default?: string }>;

const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");
const PAGE = "../docs/action.md";

function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n");
}

/** The page, with its tables of inputs and outputs as `action.yml` has them now. */
export function renderActionPage(): string {
  const { inputs, outputs }: { inputs: Entries; outputs: Entries } = parse(read("../action.yml"));
  const tables: Record<string, string> = {
    inputs: table(
      ["Input", "Default", "Meaning"],
      Object.entries(inputs).map(([name, input]) => [
        `\`${name}\``,
        input.default ? `\`${input.default}\`` : "",
        input.description,
      ]),
    ),
    outputs: table(
      ["Output", "Value"],
      Object.entries(outputs).map(([name, { description }]) => [`\`${name}\``, description]),
    ),
  };
  return read(PAGE).replace(
    /(<!-- generated: (\w+) -->\n).*?(<!-- end -->)/gs,
    (_, start, name, end) => `${start}${tables[name]}\n${end}`,
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(new URL(PAGE, import.meta.url), renderActionPage());
