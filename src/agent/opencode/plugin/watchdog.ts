/** A harness that was killed outright cannot stop its server, so the server ends its own process group. */
export function endWithHarness(): void {
  const harness = process.ppid;
  setInterval(() => process.ppid !== harness && process.kill(-process.pid, "SIGKILL"), 1000).unref();
}

/** After a burst of attempts, Bun lets the garbage of later ones grow to half of the server's memory. */
export function collectGarbage(): void {
  const { Bun } = globalThis as { Bun?: { gc(now: boolean): void } };
  setInterval(() => process.memoryUsage.rss() > 700 * 2 ** 20 && Bun?.gc(true), 5000).unref();
}
