const FILLER = new Set(
  `about all and any are asked asks been but can could does each for from has have how into its just like make need
  not only our please should skill some than that the their them then there these they this use used user uses using
  want wants was were what when where which will with would you your`.split(/\s+/),
);

/** The words that carry meaning, cut to a rough stem so that "notes" meets "note" and "writing" meets "write". */
export function keywordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  const meaningful = words.filter((word) => !FILLER.has(word));
  return new Set(meaningful.map((word) => word.replace(/(?<=.{3})(?:ing|ed|es|e|s)$/, "")));
}

export function countShared(words: Set<string>, others: Set<string>): number {
  return [...words].filter((word) => others.has(word)).length;
}
