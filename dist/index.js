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

// shared:./src/commands/grade/grade.ts
var require_grade = __commonJS({
  "shared:./src/commands/grade/grade.ts"(exports, module) {
    module.exports = __require("./core.cjs")["./src/commands/grade/grade.ts"]();
  }
});

// shared:./src/commands/run.ts
var require_run = __commonJS({
  "shared:./src/commands/run.ts"(exports, module) {
    module.exports = __require("./core.cjs")["./src/commands/run.ts"]();
  }
});

// shared:./src/suite/settings/settings.ts
var require_settings = __commonJS({
  "shared:./src/suite/settings/settings.ts"(exports, module) {
    module.exports = __require("./core.cjs")["./src/suite/settings/settings.ts"]();
  }
});

// src/api/index.ts
var import_grade = __toESM(require_grade(), 1);
var import_run = __toESM(require_run(), 1);
var import_settings = __toESM(require_settings(), 1);
import { resolve } from "node:path";
async function run(options = {}) {
  const { skills, cases, changed, model, concurrency, sampling, reuse, strict, isolation } = options;
  const host = hostFor(options, options.onCase);
  const settings = (0, import_settings.loadSettings)(host, { model, concurrency, sampling, reuse, strict, isolation });
  return (0, import_run.runCases)(settings, host, { skills, cases, changed, trigger: "manual" });
}
async function grade(options) {
  return (0, import_grade.gradeManifests)(options.manifests, { strict: options.strict }, hostFor(options));
}
function hostFor({ cwd = ".", env = process.env, signal }, onCase) {
  return {
    cwd: resolve(cwd),
    env,
    signal: signal ?? new AbortController().signal,
    notify(event) {
      if (event.type === "case-finished") onCase?.(event.result);
    }
  };
}
export {
  grade,
  run
};
