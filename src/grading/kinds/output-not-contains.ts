import { defineKind, withoutTranscript } from "../check-kind.ts";
import { quoted } from "../excerpt.ts";
import { checkSchema } from "../fields.ts";
import { compileSearch, searchFields, searchTranscript, spanOf } from "../text-search.ts";

export const outputNotContains = defineKind({
  schema: checkSchema("output_not_contains", searchFields),
  subject: ({ value }) => value,
  describe: ({ value, regex }) => `output does not ${regex ? "match" : "contain"} ${quoted(value)}`,
  reads: () => ["transcript"],
  onlyForbids: () => true,
  compile: async (spec) => compileSearch(spec),
  async grade(spec, context) {
    const expected = `absence of ${spec.value}`;
    const transcript = context.transcript();
    if ("unavailable" in transcript) return withoutTranscript(spec.kind, expected, transcript.unavailable);
    const { hit } = await searchTranscript(transcript, spec, spec.in ?? "transcript");
    const details = { transcript_span: spanOf(hit, context.evidence) };
    if (!hit) return { status: "PASS", expected, actual: "absent", details };
    return {
      status: "FAIL",
      expected,
      actual: "present",
      hint: `${quoted(spec.value)} ${spec.regex ? "matches" : "stands"} in ${hit.name} (transcript line ${hit.line})`,
      details: { ...details, violation: true },
      proposal: {
        kind: "forbidden_string_present",
        confidence: "high",
        instruction: "Keep the skill from producing this text.",
        patch_snippet: spec.value,
      },
    };
  },
});
