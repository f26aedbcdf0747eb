import { cpus, totalmem } from "node:os";
import { causes } from "./causes.ts";
import { noise } from "./noise.ts";
import { megabytes, printSection, type Section } from "./table.ts";

const SECTIONS: Record<string, Section> = { noise, causes };

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
const sections = names.map((name) => {
  const section = SECTIONS[name];
  if (!section) throw new Error(`There is no section "${name}". Choose from: ${Object.keys(SECTIONS).join(", ")}.`);
  return section;
});

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${megabytes(totalmem())}, Node ${process.version}`);
for (const section of sections) if (!(await printSection(section))) process.exitCode = 1;
