export interface Reply {
  status: number;
  /** Bytes are sent as they are, anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

/** Thrown by a handler to answer with an error. */
export class Rejection extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new Rejection(404, "Not Found");
  return value;
}

export const ok = (body: unknown): Reply => ({ status: 200, body });
export const created = (body: unknown): Reply => ({ status: 201, body });

/** One page of a list, with GitHub's `link` header. Some lists come wrapped under a key, with their total. */
export function paged(url: URL, items: unknown[], key?: string): Reply {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
  const page = Number(url.searchParams.get("page") ?? 1);
  const shown = items.slice((page - 1) * size, page * size);
  const next = new URL(url);
  next.searchParams.set("page", String(page + 1));
  return {
    ...ok(key ? { total_count: items.length, [key]: shown } : shown),
    headers: page * size < items.length ? { link: `<${next}>; rel="next"` } : {},
  };
}
