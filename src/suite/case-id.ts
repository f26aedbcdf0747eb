import { basename, extname } from "node:path";

export function idFromFileName(file: string): string {
  return slugOf(basename(file, extname(file))) || "case";
}

/** As much of `text` as is safe in an id. */
export function slugOf(text: string): string {
  const plain = text.slice(0, 100).normalize("NFKD").replace(/\p{M}/gu, "");
  return plain.replace(/[^A-Za-z0-9._-]+/g, "-").replace(/^[._-]+|[.-]+$/g, "");
}
