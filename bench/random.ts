import { createHash } from "node:crypto";

/** Numbers in [0, 1) that depend only on the seed. */
export function seededRandom(seed: string): () => number {
  let pool = Buffer.alloc(0);
  let [offset, refills] = [0, 0];
  return () => {
    if (offset === pool.length) {
      pool = createHash("shake128", { outputLength: 4096 }).update(`${seed} ${refills++}`).digest();
      offset = 0;
    }
    offset += 4;
    return pool.readUInt32LE(offset - 4) / 2 ** 32;
  };
}
