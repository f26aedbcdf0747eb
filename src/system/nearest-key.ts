import { distance } from "fastest-levenshtein";

const LONGEST_KEY = 64;

/**
 * The known key most like `word`. Letter case, `-` and `_` make no difference.
 * A `nearMiss` is so close that the word is almost surely a slip for it.
 */
export function nearestKey(word: string, known: readonly string[]): { key: string; nearMiss: boolean } | undefined {
  const typed = simplify(word.slice(0, LONGEST_KEY));
  const candidates = known.map((key) => ({ key, edits: editsBetween(typed, simplify(key)) }));
  const [best] = candidates.sort((a, b) => a.edits - b.edits);
  return best && { key: best.key, nearMiss: best.edits <= (typed.length >= 8 ? 2 : typed.length >= 4 ? 1 : 0) };
}

/** A fix for an unknown word: the likely slip if there is one, otherwise what is known. */
export function suggestKey(word: string, known: readonly string[]): string {
  const nearest = nearestKey(word, known);
  if (nearest?.nearMiss) return `Did you mean \`${nearest.key}\`?`;
  const shown = known.slice(0, 30).map((key) => `\`${key}\``);
  return `Use one of ${shown.join(", ")}${known.length > shown.length ? ", …" : "."}`;
}

function simplify(word: string): string {
  return word.toLowerCase().replace(/[-_\s]/g, "");
}

/** Two neighbouring letters in the wrong order are one slip, not two. */
function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && [...a].sort().join("") === [...b].sort().join("") ? 1 : edits;
}
