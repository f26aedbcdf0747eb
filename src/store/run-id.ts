import { timestamp } from "../model/text.ts";

const RUN_ID = /^(?:[\w-]+-)?(\d{4}-\d\d-\d\d)T(\d\d)-(\d\d)-(\d\d)Z-(\d+)$/;

/** The number at the end grows with the milliseconds, so that runs of the same second keep their order. */
export function newRunId(prefix?: string): string {
  const now = new Date();
  const id = `${timestamp(now).replaceAll(":", "-")}-${now.getMilliseconds() * 32 + Math.floor(Math.random() * 32)}`;
  return prefix ? `${prefix}-${id}` : id;
}

export function parseRunId(id: string): { id: string; startedAt: Date; sequence: number } | undefined {
  const [, day, hour, minute, second, sequence] = RUN_ID.exec(id) ?? [];
  const startedAt = new Date(`${day}T${hour}:${minute}:${second}Z`);
  return Number.isNaN(startedAt.getTime()) ? undefined : { id, startedAt, sequence: Number(sequence) };
}

/** A/B runs, drafts and experiments make cases fail on purpose, and 0.5's 2tier folders only sum up other runs. */
export function isOrdinaryRun(id: string): boolean {
  return !/^(ab|draft|explain|2tier)-/.test(id);
}
