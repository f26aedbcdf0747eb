import { defineKind, propose } from "../check-kind.ts";
import { fileSource, locateCheckedFile } from "../checked-file.ts";
import { checkSchema, workdirPath } from "../fields.ts";

export const fileExists = defineKind({
  schema: checkSchema("file_exists", { path: workdirPath.describe("A regular file in the workdir; no globs") }),
  subject: ({ path }) => path,
  describe: ({ path }) => `\`${path}\` exists`,
  reads: ({ path }) => [fileSource(path)],
  grade({ path }, context) {
    const found = locateCheckedFile(context, path);
    if (found === "unkept" || "file" in found) return { status: "PASS", expected: "file present", actual: "present" };
    const proposal = propose("missing_file", `Have the skill write ${path}.`, path);
    return { status: "FAIL", expected: "file present", actual: "missing", hint: found.absent, proposal };
  },
});
