import type { Host } from "../model/host.ts";
import type { Settings } from "../model/settings.ts";
import { openRevision, type Revision } from "../suite/revision.ts";
import { defaultBaseRef } from "../system/git.ts";

/** Lends the files of `ref`, or of the commit at which this branch left the default branch. */
export async function withBase<T>(
  settings: Settings,
  host: Host,
  ref: string | undefined,
  use: (base: Revision) => Promise<T>,
): Promise<T> {
  const base = await openRevision(settings, ref ?? (await defaultBaseRef(settings.root, host)), host);
  try {
    return await use(base);
  } finally {
    base.dispose();
  }
}
