import { join } from "node:path";
import type { Report } from "../model/report.ts";
import { renderPage } from "../report/page/page.ts";
import { readText } from "../system/files.ts";
import { packageRoot } from "../system/package-root.ts";

export function renderHtmlReport(report: Report, _runDir?: string): Promise<string> {
  const built = (file: string) => readText(join(packageRoot(), "dist", file));
  return renderPage(report, { script: built("report-page.js"), style: built("report-style.css") });
}
