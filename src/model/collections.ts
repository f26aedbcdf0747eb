export function sumOf<T>(items: Iterable<T>, part: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += part(item);
  return total;
}

/** Each item goes under each of its keys. Keys and items keep their order. */
export function groupBy<T, Key>(items: readonly T[], keysOf: (item: T) => Key[]): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push(item);
    }
  }
  return groups;
}

export function mapValues<From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
