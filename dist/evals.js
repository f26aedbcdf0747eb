import { createRequire as __createRequire } from "node:module";
const require = __createRequire(import.meta.url);
var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __require = /* @__PURE__ */ ((x) => typeof require !== "undefined" ? require : typeof Proxy !== "undefined" ? new Proxy(x, {
  get: (a, b) => (typeof require !== "undefined" ? require : a)[b]
}) : x)(function(x) {
  if (typeof require !== "undefined") return require.apply(this, arguments);
  throw Error('Dynamic require of "' + x + '" is not supported');
});
var __commonJS = (cb, mod) => function __require2() {
  try {
    return mod || (0, cb[__getOwnPropNames(cb)[0]])((mod = { exports: {} }).exports, mod), mod.exports;
  } catch (e) {
    throw mod = 0, e;
  }
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));

// shared:./src/vitest-harness/options.ts
var require_options = __commonJS({
  "shared:./src/vitest-harness/options.ts"(exports, module) {
    module.exports = __require("./core.cjs")["./src/vitest-harness/options.ts"]();
  }
});

// shared:./src/vitest-harness/run-prompt.ts
var require_run_prompt = __commonJS({
  "shared:./src/vitest-harness/run-prompt.ts"(exports, module) {
    module.exports = __require("./core.cjs")["./src/vitest-harness/run-prompt.ts"]();
  }
});

// shared:./src/vitest-harness/evidence.ts
var require_evidence = __commonJS({
  "shared:./src/vitest-harness/evidence.ts"(exports, module) {
    module.exports = __require("./core.cjs")["./src/vitest-harness/evidence.ts"]();
  }
});

// src/vitest-harness/index.ts
var import_options = __toESM(require_options(), 1);
var import_run_prompt = __toESM(require_run_prompt(), 1);
var import_evidence = __toESM(require_evidence(), 1);
function createOpenCodeHarness(options) {
  const resolved = (0, import_options.resolveOptions)(options);
  return { name: "opencode", run: (prompt, context) => (0, import_run_prompt.runPrompt)(prompt, context, resolved) };
}
var export_OpenCodeHarnessError = import_evidence.OpenCodeHarnessError;
export {
  export_OpenCodeHarnessError as OpenCodeHarnessError,
  createOpenCodeHarness
};
