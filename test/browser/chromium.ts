import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** Chromium from PATH, with its own background traffic turned off. */
export function launchChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error(`The browser tests need one of these on PATH: ${NAMES.join(", ")}.`);
  const off = ["gpu", "quic", "background-networking", "component-update", "sync"].map((part) => `--disable-${part}`);
  return chromium.launch({ executablePath, args: [...off, "--no-first-run"] });
}
