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

// node_modules/signal-exit/dist/cjs/signals.js
var require_signals = __commonJS({
  "node_modules/signal-exit/dist/cjs/signals.js"(exports) {
    "use strict";
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.signals = void 0;
    exports.signals = [];
    exports.signals.push("SIGHUP", "SIGINT", "SIGTERM");
    if (process.platform !== "win32") {
      exports.signals.push(
        "SIGALRM",
        "SIGABRT",
        "SIGVTALRM",
        "SIGXCPU",
        "SIGXFSZ",
        "SIGUSR2",
        "SIGTRAP",
        "SIGSYS",
        "SIGQUIT",
        "SIGIOT"
        // should detect profiler and enable/disable accordingly.
        // see #21
        // 'SIGPROF'
      );
    }
    if (process.platform === "linux") {
      exports.signals.push("SIGIO", "SIGPOLL", "SIGPWR", "SIGSTKFLT");
    }
  }
});

// node_modules/signal-exit/dist/cjs/index.js
var require_cjs = __commonJS({
  "node_modules/signal-exit/dist/cjs/index.js"(exports) {
    "use strict";
    var _a;
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.unload = exports.load = exports.onExit = exports.signals = void 0;
    var signals_js_1 = require_signals();
    Object.defineProperty(exports, "signals", { enumerable: true, get: function() {
      return signals_js_1.signals;
    } });
    var processOk = (process3) => !!process3 && typeof process3 === "object" && typeof process3.removeListener === "function" && typeof process3.emit === "function" && typeof process3.reallyExit === "function" && typeof process3.listeners === "function" && typeof process3.kill === "function" && typeof process3.pid === "number" && typeof process3.on === "function";
    var kExitEmitter = /* @__PURE__ */ Symbol.for("signal-exit emitter");
    var global = globalThis;
    var ObjectDefineProperty = Object.defineProperty.bind(Object);
    var Emitter = class {
      emitted = {
        afterExit: false,
        exit: false
      };
      listeners = {
        afterExit: [],
        exit: []
      };
      count = 0;
      id = Math.random();
      constructor() {
        if (global[kExitEmitter]) {
          return global[kExitEmitter];
        }
        ObjectDefineProperty(global, kExitEmitter, {
          value: this,
          writable: false,
          enumerable: false,
          configurable: false
        });
      }
      on(ev, fn) {
        this.listeners[ev].push(fn);
      }
      removeListener(ev, fn) {
        const list = this.listeners[ev];
        const i = list.indexOf(fn);
        if (i === -1) {
          return;
        }
        if (i === 0 && list.length === 1) {
          list.length = 0;
        } else {
          list.splice(i, 1);
        }
      }
      emit(ev, code, signal) {
        if (this.emitted[ev]) {
          return false;
        }
        this.emitted[ev] = true;
        let ret = false;
        for (const fn of this.listeners[ev]) {
          ret = fn(code, signal) === true || ret;
        }
        if (ev === "exit") {
          ret = this.emit("afterExit", code, signal) || ret;
        }
        return ret;
      }
    };
    var SignalExitBase = class {
    };
    var signalExitWrap = (handler) => {
      return {
        onExit(cb, opts) {
          return handler.onExit(cb, opts);
        },
        load() {
          return handler.load();
        },
        unload() {
          return handler.unload();
        }
      };
    };
    var SignalExitFallback = class extends SignalExitBase {
      onExit() {
        return () => {
        };
      }
      load() {
      }
      unload() {
      }
    };
    var SignalExit = class extends SignalExitBase {
      // "SIGHUP" throws an `ENOSYS` error on Windows,
      // so use a supported signal instead
      /* c8 ignore start */
      #hupSig = process2.platform === "win32" ? "SIGINT" : "SIGHUP";
      /* c8 ignore stop */
      #emitter = new Emitter();
      #process;
      #originalProcessEmit;
      #originalProcessReallyExit;
      #sigListeners = {};
      #loaded = false;
      constructor(process3) {
        super();
        this.#process = process3;
        this.#sigListeners = {};
        for (const sig of signals_js_1.signals) {
          this.#sigListeners[sig] = () => {
            const listeners = this.#process.listeners(sig);
            let { count: count2 } = this.#emitter;
            const p = process3;
            if (typeof p.__signal_exit_emitter__ === "object" && typeof p.__signal_exit_emitter__.count === "number") {
              count2 += p.__signal_exit_emitter__.count;
            }
            if (listeners.length === count2) {
              this.unload();
              const ret = this.#emitter.emit("exit", null, sig);
              const s = sig === "SIGHUP" ? this.#hupSig : sig;
              if (!ret)
                process3.kill(process3.pid, s);
            }
          };
        }
        this.#originalProcessReallyExit = process3.reallyExit;
        this.#originalProcessEmit = process3.emit;
      }
      onExit(cb, opts) {
        if (!processOk(this.#process)) {
          return () => {
          };
        }
        if (this.#loaded === false) {
          this.load();
        }
        const ev = opts?.alwaysLast ? "afterExit" : "exit";
        this.#emitter.on(ev, cb);
        return () => {
          this.#emitter.removeListener(ev, cb);
          if (this.#emitter.listeners["exit"].length === 0 && this.#emitter.listeners["afterExit"].length === 0) {
            this.unload();
          }
        };
      }
      load() {
        if (this.#loaded) {
          return;
        }
        this.#loaded = true;
        this.#emitter.count += 1;
        for (const sig of signals_js_1.signals) {
          try {
            const fn = this.#sigListeners[sig];
            if (fn)
              this.#process.on(sig, fn);
          } catch (_) {
          }
        }
        this.#process.emit = (ev, ...a) => {
          return this.#processEmit(ev, ...a);
        };
        this.#process.reallyExit = (code) => {
          return this.#processReallyExit(code);
        };
      }
      unload() {
        if (!this.#loaded) {
          return;
        }
        this.#loaded = false;
        signals_js_1.signals.forEach((sig) => {
          const listener = this.#sigListeners[sig];
          if (!listener) {
            throw new Error("Listener not defined for signal: " + sig);
          }
          try {
            this.#process.removeListener(sig, listener);
          } catch (_) {
          }
        });
        this.#process.emit = this.#originalProcessEmit;
        this.#process.reallyExit = this.#originalProcessReallyExit;
        this.#emitter.count -= 1;
      }
      #processReallyExit(code) {
        if (!processOk(this.#process)) {
          return 0;
        }
        this.#process.exitCode = code || 0;
        this.#emitter.emit("exit", this.#process.exitCode, null);
        return this.#originalProcessReallyExit.call(this.#process, this.#process.exitCode);
      }
      #processEmit(ev, ...args) {
        const og = this.#originalProcessEmit;
        if (ev === "exit" && processOk(this.#process)) {
          if (typeof args[0] === "number") {
            this.#process.exitCode = args[0];
          }
          const ret = og.call(this.#process, ev, ...args);
          this.#emitter.emit("exit", this.#process.exitCode, null);
          return ret;
        } else {
          return og.call(this.#process, ev, ...args);
        }
      }
    };
    var process2 = globalThis.process;
    _a = signalExitWrap(processOk(process2) ? new SignalExit(process2) : new SignalExitFallback()), /**
     * Called when the process is exiting, whether via signal, explicit
     * exit, or running out of stuff to do.
     *
     * If the global process object is not suitable for instrumentation,
     * then this will be a no-op.
     *
     * Returns a function that may be used to unload signal-exit.
     */
    exports.onExit = _a.onExit, /**
     * Load the listeners.  Likely you never need to call this, unless
     * doing a rather deep integration with signal-exit functionality.
     * Mostly exposed for the benefit of testing.
     *
     * @internal
     */
    exports.load = _a.load, /**
     * Unload the listeners.  Likely you never need to call this, unless
     * doing a rather deep integration with signal-exit functionality.
     * Mostly exposed for the benefit of testing.
     *
     * @internal
     */
    exports.unload = _a.unload;
  }
});

// node_modules/write-file-atomic/lib/index.js
var require_lib = __commonJS({
  "node_modules/write-file-atomic/lib/index.js"(exports, module) {
    "use strict";
    module.exports = writeFile;
    module.exports.sync = writeFileSync2;
    module.exports._getTmpname = getTmpname;
    module.exports._cleanupOnExit = cleanupOnExit;
    var fs = __require("fs");
    var crypto = __require("node:crypto");
    var { onExit } = require_cjs();
    var path = __require("path");
    var { promisify: promisify3 } = __require("util");
    var activeFiles = {};
    var threadId = (function getId() {
      try {
        const workerThreads = __require("worker_threads");
        return workerThreads.threadId;
      } catch (e) {
        return 0;
      }
    })();
    var invocations = 0;
    function getTmpname(filename) {
      return filename + "." + crypto.createHash("sha1").update(import.meta.filename).update(String(process.pid)).update(String(threadId)).update(String(++invocations)).digest().readUInt32BE(0);
    }
    function cleanupOnExit(tmpfile) {
      return () => {
        try {
          fs.unlinkSync(typeof tmpfile === "function" ? tmpfile() : tmpfile);
        } catch {
        }
      };
    }
    function serializeActiveFile(absoluteName) {
      return new Promise((resolve3) => {
        if (!activeFiles[absoluteName]) {
          activeFiles[absoluteName] = [];
        }
        activeFiles[absoluteName].push(resolve3);
        if (activeFiles[absoluteName].length === 1) {
          resolve3();
        }
      });
    }
    function isChownErrOk(err) {
      if (err.code === "ENOSYS") {
        return true;
      }
      const nonroot = !process.getuid || process.getuid() !== 0;
      if (nonroot) {
        if (err.code === "EINVAL" || err.code === "EPERM") {
          return true;
        }
      }
      return false;
    }
    async function writeFileAsync(filename, data, options = {}) {
      if (typeof options === "string") {
        options = { encoding: options };
      }
      let fd;
      let tmpfile;
      const removeOnExitHandler = onExit(cleanupOnExit(() => tmpfile));
      const absoluteName = path.resolve(filename);
      try {
        await serializeActiveFile(absoluteName);
        const truename = await promisify3(fs.realpath)(filename).catch(() => filename);
        tmpfile = getTmpname(truename);
        if (!options.mode || !options.chown) {
          const stats = await promisify3(fs.stat)(truename).catch(() => {
          });
          if (stats) {
            if (options.mode == null) {
              options.mode = stats.mode;
            }
            if (options.chown == null && process.getuid) {
              options.chown = { uid: stats.uid, gid: stats.gid };
            }
          }
        }
        fd = await promisify3(fs.open)(tmpfile, "w", options.mode);
        if (options.tmpfileCreated) {
          await options.tmpfileCreated(tmpfile);
        }
        if (ArrayBuffer.isView(data)) {
          await promisify3(fs.write)(fd, data, 0, data.length, 0);
        } else if (data != null) {
          await promisify3(fs.write)(fd, String(data), 0, String(options.encoding || "utf8"));
        }
        if (options.fsync !== false) {
          await promisify3(fs.fsync)(fd);
        }
        await promisify3(fs.close)(fd);
        fd = null;
        if (options.chown) {
          await promisify3(fs.chown)(tmpfile, options.chown.uid, options.chown.gid).catch((err) => {
            if (!isChownErrOk(err)) {
              throw err;
            }
          });
        }
        if (options.mode) {
          await promisify3(fs.chmod)(tmpfile, options.mode).catch((err) => {
            if (!isChownErrOk(err)) {
              throw err;
            }
          });
        }
        await promisify3(fs.rename)(tmpfile, truename);
      } finally {
        if (fd) {
          await promisify3(fs.close)(fd).catch(
            /* istanbul ignore next */
            () => {
            }
          );
        }
        removeOnExitHandler();
        await promisify3(fs.unlink)(tmpfile).catch(() => {
        });
        activeFiles[absoluteName].shift();
        if (activeFiles[absoluteName].length > 0) {
          activeFiles[absoluteName][0]();
        } else {
          delete activeFiles[absoluteName];
        }
      }
    }
    async function writeFile(filename, data, options, callback) {
      if (options instanceof Function) {
        callback = options;
        options = {};
      }
      const promise = writeFileAsync(filename, data, options);
      if (callback) {
        try {
          const result = await promise;
          return callback(result);
        } catch (err) {
          return callback(err);
        }
      }
      return promise;
    }
    function writeFileSync2(filename, data, options) {
      if (typeof options === "string") {
        options = { encoding: options };
      } else if (!options) {
        options = {};
      }
      try {
        filename = fs.realpathSync(filename);
      } catch (ex) {
      }
      const tmpfile = getTmpname(filename);
      if (!options.mode || !options.chown) {
        try {
          const stats = fs.statSync(filename);
          options = Object.assign({}, options);
          if (!options.mode) {
            options.mode = stats.mode;
          }
          if (!options.chown && process.getuid) {
            options.chown = { uid: stats.uid, gid: stats.gid };
          }
        } catch (ex) {
        }
      }
      let fd;
      const cleanup = cleanupOnExit(tmpfile);
      const removeOnExitHandler = onExit(cleanup);
      let threw = true;
      try {
        fd = fs.openSync(tmpfile, "w", options.mode || 438);
        if (options.tmpfileCreated) {
          options.tmpfileCreated(tmpfile);
        }
        if (ArrayBuffer.isView(data)) {
          fs.writeSync(fd, data, 0, data.length, 0);
        } else if (data != null) {
          fs.writeSync(fd, String(data), 0, String(options.encoding || "utf8"));
        }
        if (options.fsync !== false) {
          fs.fsyncSync(fd);
        }
        fs.closeSync(fd);
        fd = null;
        if (options.chown) {
          try {
            fs.chownSync(tmpfile, options.chown.uid, options.chown.gid);
          } catch (err) {
            if (!isChownErrOk(err)) {
              throw err;
            }
          }
        }
        if (options.mode) {
          try {
            fs.chmodSync(tmpfile, options.mode);
          } catch (err) {
            if (!isChownErrOk(err)) {
              throw err;
            }
          }
        }
        fs.renameSync(tmpfile, filename);
        threw = false;
      } finally {
        if (fd) {
          try {
            fs.closeSync(fd);
          } catch (ex) {
          }
        }
        removeOnExitHandler();
        if (threw) {
          cleanup();
        }
      }
    }
  }
});

// src/agent/opencode/plugin/main.ts
import { readFileSync as readFileSync4 } from "node:fs";

// src/agent/opencode/config-object.ts
import { isAbsolute, resolve } from "node:path";
import { fileURLToPath } from "node:url";

// src/model/problem.ts
function unlessThrown(step) {
  try {
    return step();
  } catch {
    return void 0;
  }
}
function succeeds(step) {
  return unlessThrown(() => [step()]) !== void 0;
}

// src/system/json-values.ts
function isJsonObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// src/agent/opencode/config-object.ts
function objectAt(value, ...keys) {
  const found = keys.reduce((inner, key) => isJsonObject(inner) ? inner[key] : void 0, value);
  return isJsonObject(found) ? found : {};
}
function mergeConfigs(...layers) {
  const merged = /* @__PURE__ */ new Map();
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer))) {
    const earlier = merged.get(key);
    merged.delete(key);
    merged.set(key, isJsonObject(earlier) && isJsonObject(value) ? mergeConfigs(earlier, value) : value);
  }
  return Object.fromEntries(merged);
}
function permissionsOf(config) {
  return typeof config.permission === "string" ? { "*": config.permission } : objectAt(config, "permission");
}
function pluginFiles({ plugin = [] }) {
  const names = [plugin].flat().map((entry) => String([entry].flat()[0]));
  return names.map((name) => name.startsWith("file:") ? fileURLToPath(name) : name).filter(isAbsolute);
}

// src/agent/opencode/plugin/attempt-hooks.ts
import { existsSync as existsSync2, mkdirSync as mkdirSync2, renameSync } from "node:fs";
import { homedir as homedir2, tmpdir } from "node:os";
import { basename as basename2, dirname as dirname3, join as join3 } from "node:path";

// src/system/memo.ts
function memoize(compute, keyOf = (input) => input) {
  const known = /* @__PURE__ */ new Map();
  return (input) => {
    const key = keyOf(input);
    if (!known.has(key)) known.set(key, compute(input));
    return known.get(key);
  };
}
function once(make) {
  const made = memoize(make);
  return () => made(void 0);
}

// src/agent/opencode/server/data-folder.ts
import { join } from "node:path";
var dataFolderOf = (home) => join(home, ".local/share/opencode");
var savedOutputOf = (home) => join(dataFolderOf(home), "tool-output");

// src/agent/opencode/plugin/command-queue.ts
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

// src/system/machine-load.ts
import { readFileSync } from "node:fs";
function readProcessorTimes() {
  const text = unlessThrown(() => readFileSync("/proc/stat", "latin1"));
  if (!text) return void 0;
  const ticks = text.split(/\s+/, 9).slice(1).map(Number);
  const [, , , idle = 0, waiting2 = 0] = ticks;
  const runnable = Number(/^procs_running (\d+)/m.exec(text)?.[1] ?? 1) - 1;
  return { idle: idle + waiting2, total: ticks.reduce((sum, each) => sum + each), runnable };
}

// src/agent/opencode/plugin/command-queue.ts
var MOST_THREADS_A_CORE = 8;
var LOOK_MS = 100;
var COMMAND_LIMIT_MS = 12e4;
function createCommandQueue(cores = availableParallelism(), runnable = () => readProcessorTimes()?.runnable ?? 0) {
  const most = MOST_THREADS_A_CORE * cores;
  const running2 = /* @__PURE__ */ new Map();
  let line = Promise.resolve();
  async function enter(key) {
    while (running2.size >= most) {
      await sleep(LOOK_MS);
      for (const [other, since] of running2) if (Date.now() - since > COMMAND_LIMIT_MS) running2.delete(other);
      if (runnable() < most) break;
    }
    running2.set(key, Date.now());
  }
  return {
    take(key) {
      line = line.then(() => enter(key));
      return line;
    },
    finish: (key) => void running2.delete(key)
  };
}

// src/agent/opencode/plugin/file-guard.ts
import { existsSync, lstatSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname as dirname2, join as join2, resolve as resolve2 } from "node:path";

// src/system/files.ts
var import_write_file_atomic = __toESM(require_lib(), 1);
import {
  accessSync,
  closeSync,
  mkdirSync,
  openSync,
  readFileSync as readFileSync2,
  readSync,
  realpathSync,
  statSync,
  writeFileSync
} from "node:fs";
import { dirname, isAbsolute as isAbsolute2, relative, sep } from "node:path";

// src/model/limits.ts
var MB = 1024 * 1024;
var LIMITS = {
  documentBytes: 10 * MB,
  transcriptBytes: 256 * MB,
  workdirFiles: 2e5,
  workdirBytes: 2048 * MB,
  queryMs: 1e4,
  cases: 1e5
};

// src/system/files.ts
var ABSENT = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"];
var utf8 = new TextDecoder();
var strictUtf8 = new TextDecoder("utf-8", { fatal: true });
var PIECE_BYTES = 256 * 1024;
var piece = Buffer.allocUnsafe(PIECE_BYTES);
function hasCode(error, ...codes) {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}
function unlessCode(codes, step) {
  try {
    return step();
  } catch (error) {
    if (hasCode(error, ...codes)) return void 0;
    throw error;
  }
}
function isWithin(folder, path) {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === sep || folder.endsWith(sep));
}
function realPath(path) {
  return unlessCode(ABSENT, () => realpathSync.native(path));
}
function statOf(path) {
  return unlessCode(ABSENT, () => statSync(path, { throwIfNoEntry: false }));
}

// src/system/sandbox/view.ts
function accessTo(view, path) {
  let deepest;
  for (const rule of view) {
    if (isWithin(rule.path, path) && rule.path.length >= (deepest?.path.length ?? 0)) deepest = rule;
  }
  return deepest?.access ?? "none";
}

// src/agent/opencode/plugin/file-guard.ts
var FILE_TOOLS = {
  read: ["filePath", "read"],
  lsp: ["filePath", "read"],
  write: ["filePath", "write"],
  edit: ["filePath", "write"],
  glob: ["path", "search"],
  grep: ["path", "search"]
};
var PATCH_HEADER = /^(\s*\*\*\* (?:Add File|Delete File|Update File|Move to):)([^\n]+)/gm;
var MENTION = /(?<![\w`])@(\.?[^\s`,.]*(?:\.[^\s`,.]+)*)/g;
var INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md", "CONTEXT.md"];
function touchesFiles(tool, args) {
  return Object.hasOwn(FILE_TOOLS, tool) || tool === "apply_patch" || tool === "task" && mentions(args).length > 0;
}
function guardPaths(tool, args, attempt) {
  const [argument, use] = FILE_TOOLS[tool] ?? [];
  if (argument && use && typeof args[argument] === "string") args[argument] = guard(args[argument], use, attempt);
  if (tool === "bash" && typeof args.workdir === "string") args.workdir = locate(args.workdir, attempt);
  if (tool === "apply_patch" && typeof args.patchText === "string") {
    const guardHeader = (_, header, path) => `${header} ${guard(path.trim(), "write", attempt)}`;
    args.patchText = args.patchText.replace(PATCH_HEADER, guardHeader);
  }
  if (tool === "task" && typeof args.prompt === "string") {
    const quote = (mention) => `${mention.replaceAll("@", "`@")}\``;
    args.prompt = args.prompt.replace(
      MENTION,
      (mention, name) => mayAttach(name, attempt) ? mention : quote(mention)
    );
  }
}
function mayAttach(name, attempt) {
  const paths = name.startsWith("~/") ? [join2(homedir(), name.slice(2))] : ["/", attempt.work].map((base) => resolve2(base, name));
  return !name || paths.filter(existsSync).every((path) => succeeds(() => checkReading(path, attempt)));
}
function mentions({ prompt }) {
  return [...String(prompt).matchAll(MENTION)].flatMap(([, name]) => name ? [name] : []);
}
function guard(given, use, attempt) {
  const located = locate(given, attempt);
  const path = resolve2(attempt.work, located);
  if (use === "read") checkReading(path, attempt);
  else check(path, use, attempt);
  if (use === "search" && !statOf(path)?.isDirectory()) check(dirname2(resolveLinks(path) ?? path), use, attempt);
  return located;
}
function locate(given, { work, tmp, view, sandboxPid }) {
  if (/^\$TMPDIR(\/|$)/.test(given)) return join2(tmp, given.slice("$TMPDIR".length));
  const path = resolve2(work, given);
  const isInShellsTmp = sandboxPid !== void 0 && isWithin("/tmp", path) && accessTo(view, path) === "none";
  if (isInShellsTmp) return join2(tmp, path.slice("/tmp".length));
  return given.split("/").includes("..") ? path : given;
}
function checkReading(path, attempt) {
  check(path, "read", attempt);
  const { work } = attempt;
  for (let folder = dirname2(path); folder !== work && folder.startsWith(work); folder = dirname2(folder)) {
    const files = INSTRUCTION_FILES.map((name) => join2(folder, name));
    for (const file of files.filter(existsSync)) check(file, "read", attempt);
  }
}
function check(path, use, { view }) {
  const real = resolveLinks(path);
  const access = real === void 0 ? "none" : accessTo(view, real);
  const holdsHidden = use === "search" && view.some((rule) => rule.access === "none" && isWithin(real ?? "/", rule.path));
  if (access === "none" || holdsHidden) throw new Error(`${path} is outside this workspace.`);
  if (use === "write" && access !== "write") throw new Error(`${path} is read-only.`);
  const stats = statOf(path);
  if (stats && !stats.isFile() && !stats.isDirectory()) throw new Error(`${path} is not a regular file.`);
}
function resolveLinks(path) {
  const real = realPath(path);
  if (real !== void 0) return real;
  const parent = resolveLinks(dirname2(path));
  if (parent === void 0) return void 0;
  const entry = join2(parent, basename(path));
  return lstatSync(entry, { throwIfNoEntry: false }) ? void 0 : entry;
}

// src/agent/opencode/plugin/harness-line.ts
import { createInterface } from "node:readline";

// src/system/process/timing.ts
var LONGEST_DELAY_MS = 2 ** 31 - 1;
function startTimer(delayMs, fire) {
  if (delayMs === void 0) return () => {
  };
  const timer = setTimeout(fire, Math.min(delayMs, LONGEST_DELAY_MS));
  return () => clearTimeout(timer);
}
function onAbort(signal, listener) {
  if (signal?.aborted) listener();
  signal?.addEventListener("abort", listener, { once: true });
  return () => signal?.removeEventListener("abort", listener);
}
function unlessAborted(work, signal) {
  return new Promise((resolve3, reject) => {
    const stopListening = onAbort(signal, () => reject(signal?.reason));
    work.then(resolve3, reject).finally(stopListening);
  });
}

// src/agent/opencode/plugin/harness-line.ts
var REPORT_MARK = "eval-harness-call ";
var RACED = "A process of the agent's woke from its pause while a file tool ran, so the tool may have left the sandbox. Its result and the attempt's evidence are withheld.";
var waiting = /* @__PURE__ */ new Map();
var count = 0;
function listenToHarness() {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, ...reply } = JSON.parse(line);
    waiting.get(id)?.(reply);
  });
}
function tellHarness(report) {
  process.stdout.write(`
${REPORT_MARK}${JSON.stringify({ ...report, id: ++count })}
`);
  return count;
}
function askHarness(report, signal) {
  const id = tellHarness(report);
  const replied = new Promise((resolve3) => waiting.set(id, resolve3));
  return unlessAborted(replied, signal).finally(() => waiting.delete(id));
}

// src/agent/opencode/plugin/tool-lock.ts
import { execFile } from "node:child_process";
import { readdirSync, readFileSync as readFileSync3 } from "node:fs";
import { setTimeout as sleep2 } from "node:timers/promises";
import { promisify } from "node:util";
var PAUSE = { rounds: 10, looks: 100, lookMs: 5 };
function createToolLock({ shell, sandboxPid, work }) {
  const running2 = /* @__PURE__ */ new Map();
  let current;
  let paused = false;
  let rest;
  let raced;
  const signalJobs = (signal) => promisify(execFile)(shell, ["-c", `kill -${signal} -1; true`], { cwd: "/", env: {} });
  const look = () => sandboxPid === void 0 ? "" : restOf(sandboxPid);
  async function pauseJobs() {
    for (let round = 0; round < PAUSE.rounds; round++) {
      if (sandboxPid !== void 0 && jobsIn(sandboxPid).length > 0) {
        paused = true;
        await signalJobs("STOP");
      }
      for (let count2 = 0; count2 < PAUSE.looks; count2++) {
        const seen = look();
        if (paused || seen === void 0) await sleep2(PAUSE.lookMs);
        if (seen === void 0 || seen !== look()) continue;
        rest = seen;
        return;
      }
      await resumeJobs();
    }
    throw new Error("A background job could not be paused, so this file cannot be used now. Stop the job first.");
  }
  async function verify() {
    if (rest !== void 0 && look() !== rest) raced ??= askHarness({ directory: work, news: "raced" });
    if (!raced) return;
    await raced;
    throw new Error(RACED);
  }
  async function resumeJobs() {
    rest = void 0;
    if (!paused) return;
    paused = false;
    await signalJobs("CONT");
  }
  function beginTurn(kind) {
    const earlier = Promise.allSettled([current?.begun, ...current?.calls ?? []]);
    return { kind, begun: earlier.then(kind === "files" ? pauseJobs : resumeJobs), calls: [] };
  }
  return {
    verify,
    /** Waits until a call may run. */
    async take(key, kind) {
      if (sandboxPid === void 0 || running2.has(key)) return;
      if (current?.kind !== kind) current = beginTurn(kind);
      current.calls.push(new Promise((finish) => running2.set(key, finish)));
      await current.begun;
      await verify();
    },
    /** Throws if the call's result must be withheld. */
    async finish(key) {
      const verified = verify();
      running2.get(key)?.();
      running2.delete(key);
      if (running2.size === 0 && current?.kind === "files") {
        current = beginTurn("shell");
        current.begun.catch(() => {
        });
      }
      await verified;
    }
  };
}
function jobsIn(sandboxPid) {
  const proc = `/proc/${sandboxPid}/root/proc`;
  return readdirSync(proc).flatMap((name) => Number(name) > 1 ? [`${proc}/${name}`] : []);
}
function restOf(sandboxPid) {
  const first = `/proc/${sandboxPid}/root/proc/1`;
  try {
    const threads = [first, ...jobsIn(sandboxPid)].flatMap((job) => readdirSync(`${job}/task`).map((thread) => `${job}/task/${thread}`)).map((path) => ({ path, status: readFileSync3(`${path}/status`, "utf8") })).map(({ path, status }) => ({
      path,
      state: /\nState:\s+(\w)/.exec(status)?.[1] ?? "",
      runs: status.match(/ctxt_switches:.*/g)
    })).filter(({ state }) => !/[ZX]/.test(state));
    const rests = threads.every(({ path, state }) => (path.startsWith(`${first}/`) ? /S/ : /[Tt]/).test(state));
    return rests ? JSON.stringify(threads) : void 0;
  } catch {
    return void 0;
  }
}

// src/agent/opencode/plugin/web-fetch.ts
import { execFile as execFile2 } from "node:child_process";
import { promisify as promisify2 } from "node:util";
var LONGEST_FETCH_MS = 15e4;
var MOST_BYTES = 6 * 2 ** 20;
var FETCH = `try {
  const response = await fetch(process.env.FETCH_URL, { headers: JSON.parse(process.env.FETCH_HEADERS) });
  const body = [];
  let size = 0;
  for await (const chunk of response.body ?? []) if (body.push(chunk) && (size += chunk.length) > ${MOST_BYTES}) break;
  const head = JSON.stringify({ status: response.status, headers: [...response.headers] });
  process.stdout.write(Buffer.concat([Buffer.from(head + "\\n"), ...body]), () => process.exit());
} catch (error) {
  process.stderr.write(String(error.message), () => process.exit(1));
}`;
var running = /* @__PURE__ */ new Map();
var pageOf = (url) => URL.canParse(url) ? new URL("?", url).href : url;
var fetchOf = (page) => [...running.values()].find((call2) => call2.page === page);
async function beginFetch(key, url, network) {
  const page = pageOf(url);
  for (let other = fetchOf(page); other; other = fetchOf(page)) await other.ended;
  const call2 = { page, network, isRouted: false, ended: Promise.resolve(), end() {
  } };
  call2.ended = new Promise((end) => Object.assign(call2, { end }));
  running.set(key, call2);
  setTimeout(() => running.get(key) === call2 && endFetch(key), LONGEST_FETCH_MS).unref();
}
function endFetch(key) {
  const call2 = running.get(key);
  running.delete(key);
  call2?.end();
  return call2?.network && !call2.isRouted ? "bypassed" : void 0;
}
function routeWebFetch(input, init) {
  const url = input instanceof Request ? input.url : String(input);
  const call2 = running.size > 0 && !init?.body ? fetchOf(pageOf(url)) : void 0;
  if (!call2?.network) return void 0;
  call2.isRouted = true;
  return fetchFrom(call2.network, url, init);
}
async function fetchFrom({ enter, variables }, url, init) {
  const [command = "", ...args] = enter;
  const request = { FETCH_URL: url, FETCH_HEADERS: JSON.stringify([...new Headers(init?.headers)]) };
  const { stdout } = await promisify2(execFile2)(command, [...args, process.execPath, "-e", FETCH], {
    cwd: "/",
    // With this, OpenCode's program acts as the runtime that it is built on.
    env: { ...variables, ...request, BUN_BE_BUN: "1" },
    encoding: "buffer",
    maxBuffer: 4 * MOST_BYTES,
    signal: init?.signal ?? void 0
  }).catch((error) => Promise.reject(new Error(String(error.stderr || error.message))));
  const split = stdout.indexOf("\n");
  const body = stdout.subarray(split + 1);
  return new Response(body.length > 0 ? body : null, JSON.parse(stdout.subarray(0, split).toString()));
}

// src/agent/opencode/plugin/attempt-hooks.ts
var commands = createCommandQueue();
function attemptHooks(attempt, repeats) {
  const toolLock = createToolLock(attempt);
  const keyOf = ({ sessionID, callID }) => `${sessionID} ${callID}`;
  const delegations = /* @__PURE__ */ new Map();
  const connect = once(() => attempt.network && askHarness({ directory: attempt.work, news: "connect" }));
  let triggered = false;
  return {
    ...promptHooks(attempt),
    async "shell.env"(_, { env }) {
      for (const name of Object.keys(process.env)) env[name] ??= void 0;
    },
    async "chat.params"(_, params) {
      if (triggered) throw new Error("The awaited skill has loaded.");
      await toolLock.verify();
      params.temperature = attempt.temperature ?? params.temperature;
    },
    async "tool.execute.before"(call2, { args }) {
      if (call2.tool === "question" && !attempt.hasUser)
        throw new Error("Nobody is there to answer. Decide for yourself.");
      repeats.check(call2.sessionID, call2.tool, args);
      if (call2.tool === "bash" || call2.tool === "webfetch") await connect();
      if (call2.tool === "webfetch") await beginFetch(keyOf(call2), String(args.url), attempt.network);
      if (call2.tool === "bash") await commands.take(keyOf(call2));
      if (call2.tool === "bash") await toolLock.take(keyOf(call2), "shell");
      else if (touchesFiles(call2.tool, args)) await toolLock.take(keyOf(call2), "files");
      guardPaths(call2.tool, args, attempt);
      if (call2.tool === "task") delegations.set(keyOf(call2), String(args.prompt));
    },
    /** A subagent's first message shows that the files which its prompt mentions have been read. */
    async "chat.message"(_, { parts }) {
      const waiting2 = [...delegations];
      const [key] = waiting2.find(([, prompt]) => parts.some(({ text }) => text === prompt)) ?? waiting2[0] ?? [];
      if (key && delegations.delete(key)) await toolLock.finish(key);
    },
    async "tool.execute.after"(call2, result) {
      commands.finish(keyOf(call2));
      await toolLock.finish(keyOf(call2));
      if (endFetch(keyOf(call2)) === "bypassed")
        throw new Error("This version of OpenCode cannot fetch within `network`.");
      if (call2.tool === "skill" && call2.args.name === attempt.stopOnSkill) triggered = true;
      moveSavedOutput(result, attempt.tmp);
    },
    /** An MCP tool's output is saved only after that hook. */
    async "experimental.chat.messages.transform"(_, { messages }) {
      for (const { state } of messages.flatMap(({ parts }) => parts)) moveSavedOutput(state, attempt.tmp);
    },
    /** No hook follows a tool that fails. */
    async event({ event }) {
      const part = event.type === "message.part.updated" ? event.properties.part : void 0;
      if (part?.type !== "tool" || part.state.status !== "error") return;
      commands.finish(keyOf(part));
      endFetch(keyOf(part));
      await toolLock.finish(keyOf(part)).catch(() => {
      });
    }
  };
}
function moveSavedOutput(result, tmp) {
  const shared = String(result?.metadata?.outputPath);
  if (!result?.metadata || dirname3(shared) !== savedOutputOf(homedir2())) return;
  const own = join3(tmp, basename2(shared));
  if (existsSync2(shared)) renameSync(shared, own);
  result.output = result.output?.replaceAll(shared, own);
  result.metadata.outputPath = own;
}
var TAKES_BREAKPOINTS = /anthropic|claude|alibaba/;
function promptHooks({ tmp, sandboxPid }) {
  mkdirSync2(join3(tmp, "opencode"), { recursive: true });
  const advertised = sandboxPid === void 0 ? "$TMPDIR/opencode" : "/tmp/opencode";
  return {
    /** The bash tool offers the server's temporary folder, which the agent cannot use. */
    async "tool.definition"(_, tool) {
      tool.description = tool.description.replaceAll(join3(tmpdir(), "opencode"), () => advertised);
    },
    /** The attempt's own paths start at `<env>`, and each block gets a breakpoint. */
    async "experimental.chat.system.transform"({ model }, { system }) {
      const [whole = ""] = system;
      const at = whole.indexOf("\n<env>\n  Working directory: ");
      if (at > 0 && TAKES_BREAKPOINTS.test([model.providerID, model.id, model.api.id, model.api.npm].join())) {
        system.splice(0, 1, whole.slice(0, at), whole.slice(at + 1));
      }
    }
  };
}

// src/agent/opencode/plugin/directory-config.ts
import { join as join4 } from "node:path";
function directoryConfigFile(directory) {
  return join4(directory, "../directory-config.json");
}

// src/agent/opencode/plugin/provider-calls.ts
var BODY_KEPT = 4e3;
var LONGEST_HOLD_MS = 24e4;
var lastRefused = /* @__PURE__ */ new Map();
function holdProviderCall(send2, init) {
  const headers = new Headers(init?.headers);
  const sessionID = headers.get("x-session-affinity") ?? headers.get("x-opencode-session");
  return sessionID && typeof init?.body === "string" ? call(sessionID, send2, init) : void 0;
}
async function call(sessionID, send2, init) {
  const tooLong = AbortSignal.timeout(LONGEST_HOLD_MS);
  const stop = init.signal ? AbortSignal.any([init.signal, tooLong]) : tooLong;
  let last;
  const repeated = lastRefused.get(sessionID) === init.body;
  lastRefused.delete(sessionID);
  for (; ; ) {
    const reply = await askHarness({ sessionID, refused: last?.refused, repeated }, stop).catch(() => void 0);
    init.signal?.throwIfAborted();
    if (!reply) return new Response("Too Many Requests", { status: 429, headers: { "retry-after-ms": "0" } });
    if (last && !reply.send) {
      lastRefused.set(sessionID, init.body);
      return last.result;
    }
    const watch = (work) => work.finally(startTimer(reply.silenceMs, () => tellHarness({ sessionID, silent: true })));
    const result = watch(send2());
    try {
      const response = await result;
      if (response.ok) return watchBody(response, watch);
      const body = (await watch(response.clone().text())).slice(0, BODY_KEPT);
      last = { result, refused: { status: response.status, headers: Object.fromEntries(response.headers), body } };
    } catch (error) {
      init.signal?.throwIfAborted();
      last = { result, refused: { body: `There is no connection to the provider (${String(error)})` } };
    }
  }
}
function watchBody(response, watch) {
  const reader = response.body?.getReader();
  if (!reader) return response;
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await watch(reader.read());
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason)
  });
  return new Response(body, response);
}

// src/agent/opencode/plugin/repeats.ts
function createRepeatGuard() {
  const lastCalls = /* @__PURE__ */ new Map();
  let isRefused = false;
  return {
    takeOver(config) {
      for (const holder of [config, ...Object.values(objectAt(config, "agent"))]) {
        const rules = permissionsOf(holder);
        isRefused ||= (rules.doom_loop ?? "allow") !== "allow";
        holder.permission = mergeConfigs(rules, { doom_loop: "allow" });
      }
    },
    check(sessionID, tool, args) {
      if (!isRefused) return;
      const [call2, last] = [JSON.stringify([tool, args]), lastCalls.get(sessionID)];
      const count2 = last?.call === call2 ? last.count + 1 : 1;
      lastCalls.set(sessionID, { call: call2, count: count2 });
      if (count2 >= 3) throw new Error("A rule refuses the same call three times in a row.");
    }
  };
}

// src/agent/opencode/plugin/watchdog.ts
function endWithHarness() {
  const harness = process.ppid;
  setInterval(() => process.ppid !== harness && process.kill(-process.pid, "SIGKILL"), 1e3).unref();
}
function collectGarbage() {
  const { Bun } = globalThis;
  setInterval(() => process.memoryUsage.rss() > 700 * 2 ** 20 && Bun?.gc(true), 5e3).unref();
}

// src/agent/opencode/plugin/main.ts
endWithHarness();
collectGarbage();
listenToHarness();
var send = globalThis.fetch;
var intercept = (input, init) => routeWebFetch(input, init) ?? holdProviderCall(() => send(input, init), init) ?? send(input, init);
globalThis.fetch = Object.assign(intercept, send);
async function applyDirectoryConfig({ directory }) {
  const { attempt, ...own } = JSON.parse(readFileSync4(directoryConfigFile(directory), "utf8"));
  const repeats = createRepeatGuard();
  return {
    ...attempt && attemptHooks(attempt, repeats),
    async config(config) {
      const inherited = attempt && Array.isArray(config.instructions) ? config.instructions : [];
      const permission = mergeConfigs(own.permission, permissionsOf(config), permissionsOf(own.config));
      Object.assign(config, mergeConfigs(config, own.config), {
        permission,
        instructions: [...inherited, ...own.instructions],
        enabled_providers: Object.keys(objectAt(config, "provider")),
        ...attempt ? { shell: attempt.shell } : { mcp: {} }
      });
      repeats.takeOver(config);
      for (const file of pluginFiles(config)) {
        await import(file).catch((error) => console.error(`failed to load plugin ${file}: ${error.message}`));
      }
    }
  };
}
export {
  applyDirectoryConfig
};
