import { isWithin } from "../files.ts";

export type Access = "none" | "read" | "write";

/** What may be done below a path, whose links are resolved. */
export interface AccessRule {
  path: string;
  access: Access;
}

/** The file system as a confined program sees it. The deepest rule decides; what no rule covers is not there. */
export type FileView = readonly AccessRule[];

export function accessTo(view: FileView, path: string): Access {
  let deepest: AccessRule | undefined;
  for (const rule of view) {
    if (isWithin(rule.path, path) && rule.path.length >= (deepest?.path.length ?? 0)) deepest = rule;
  }
  return deepest?.access ?? "none";
}

/** The same view, parents first, without the rules that change nothing. */
export function simplifyView(view: FileView): FileView {
  const lastForEachPath = new Map(view.map((rule) => [rule.path, rule]));
  const kept: AccessRule[] = [];
  for (const rule of [...lastForEachPath.values()].sort((left, right) => left.path.length - right.path.length)) {
    if (accessTo(kept, rule.path) !== rule.access) kept.push(rule);
  }
  return kept;
}
