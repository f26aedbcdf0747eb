const MB = 1024 * 1024;

export const LIMITS = {
  documentBytes: 10 * MB,
  transcriptBytes: 256 * MB,
  workdirFiles: 200_000,
  workdirBytes: 2048 * MB,
  queryMs: 10_000,
  cases: 100_000,
} as const;
