// A job that runs one program's tests. It reports on descriptor 3, as Python's channel.py
// describes. Its input is a JSON object of the token and the details of planning.py.
"use strict";

const assert = require("node:assert");
const fs = require("node:fs");
const Module = require("node:module");
const vm = require("node:vm");

const { writeSync } = fs;
const { compileFunction } = vm;
const { stringify } = JSON;
const exit = process.reallyExit.bind(process);
const job = JSON.parse(fs.readFileSync(4, "utf8"));
fs.closeSync(4);

// A solution's variables of these names are its own affair: the tests keep the standard ones.
const STANDARD = new Set([
  ...vm.runInNewContext("Object.getOwnPropertyNames(globalThis)"),
  ...["assert", "require", "module", "exports", "process", "Buffer", "structuredClone"],
]);
["escape", "unescape"].forEach((name) => STANDARD.delete(name));
// Objects assign these for themselves, or V8 is slower once they are locked.
const UNLOCKED = new Set(["constructor", "toString", "valueOf", "next", "then", "resolve", "exec"]);

let running = job.whole;
let runningLine = 0;

function report(event, test = "", error = "", message = "", line = 0) {
  const fields = `${stringify(event)},${stringify(test)},${stringify(error)},${stringify(message)}`;
  writeSync(3, `\n${job.token}[${fields},${line}]\n`);
}

function reportError(error) {
  let event = "error";
  let name = "Error";
  let message = "";
  try {
    event = error instanceof assert.AssertionError ? "failed" : "error";
    name = `${error.name ?? name}`;
    message = `${error.message ?? error}`.split("\nRequire stack")[0].slice(0, 2000);
  } catch {
    // What was thrown cannot be described.
  }
  report(event, running, name, message, runningLine);
}

function finish() {
  report("finished");
  exit(0);
}

function lock(object, name) {
  const property = Object.getOwnPropertyDescriptor(object, name);
  if (property && "value" in property) {
    Object.defineProperty(object, name, { writable: false, configurable: false });
  }
}

// Makes the functions that tests compare with read-only. A solution may still add its own.
function lockBuiltIns() {
  const plain = [Object, Array, String, Number, Boolean].map((type) => type.prototype);
  const texts = plain.map((prototype) => [prototype.toString, prototype.valueOf]);
  const iterator = Object.getPrototypeOf([].values());
  const { next } = iterator;
  JSON.stringify = function (value, replacer, space) {
    checkPrototypes();
    return stringify(value, replacer, space);
  };
  const types = [Object, Array, String, Number, Boolean, BigInt, Map, Set];
  for (const object of [JSON, Math, Reflect, ...types, ...types.slice(1).map((t) => t.prototype)]) {
    for (const name of Object.getOwnPropertyNames(object)) {
      if (!UNLOCKED.has(name)) lock(object, name);
    }
  }
  for (const name of STANDARD) lock(globalThis, name);
  for (const object of [assert, assert.strict, require("node:util")]) Object.freeze(object);

  function checkPrototypes() {
    const iterates = [][Symbol.iterator] === [].values && iterator.next === next;
    for (let index = 0; index < plain.length; index++) {
      const prototype = plain[index];
      const isSame = prototype.toString === texts[index][0] && prototype.valueOf === texts[index][1];
      const hasHook =
        "toJSON" in prototype || Symbol.toPrimitive in prototype || Symbol.toStringTag in prototype;
      if (!iterates || !isSame || hasHook) {
        report("error", running, "Tampering", "The solution changed how standard values compare.");
        finish();
      }
    }
  }
  return checkPrototypes;
}

function compile(source, filename, scope) {
  try {
    return compileFunction(source, [], { filename, contextExtensions: [scope] });
  } catch (error) {
    if (filename === "tests.js") report("broken_tests");
    report("syntax_error", "", error.name, `${error.message} (${filename})`);
    return finish();
  }
}

function run() {
  process.env.NODE_PATH = job.libraries.join(":");
  Module._initPaths();
  const load = Module.createRequire(`${process.cwd()}/solution.js`);
  const solution = { exports: {} };
  const names = job.names.filter((name) => !STANDARD.has(name));
  const variables = { __proto__: null };
  const testsOwn = {
    __proto__: null,
    assert,
    console: {
      ...console,
      assert(condition, message = "Assertion failed") {
        if (condition) return;
        // It is reported at once, since the tests do not expect it to throw and may catch it.
        const error = new assert.AssertionError({ message: `${message}` });
        reportError(error);
        throw error;
      },
    },
    require(name) {
      if (name === "assert" || name === "node:assert") return assert;
      if (name === "assert/strict" || name === "node:assert/strict") return assert.strict;
      if (name === "./solution" || name === "./solution.js") {
        return typeof solution.exports === "function" ? solution.exports : variables;
      }
      try {
        return load(name);
      } catch (error) {
        report("broken_tests");
        throw error;
      }
    },
    exports: {},
    [job.private_name]: {
      start(name, line) {
        running = name;
        runningLine = line;
        report("started", name);
      },
      caught: reportError,
      // Also after a failure, which outranks this.
      end(name) {
        checkPrototypes();
        report("passed", name);
        running = "";
      },
    },
  };
  testsOwn.module = testsOwn.require.main = { exports: testsOwn.exports };

  const getters = names.map((name) => `() => ${name}`);
  const solutionScope = { __proto__: null, require: load, module: solution, exports: solution.exports };
  const runTests = compile(job.tests, "tests.js", testsOwn);
  // On its own first, since what is added to it could complete it.
  compile(job.solution, "solution.js", solutionScope);
  const loadSolution = compile(`${job.solution}\n;return [${getters}];`, "solution.js", solutionScope);
  const checkPrototypes = lockBuiltIns();

  const values = loadSolution();
  for (let index = 0; index < names.length; index++) {
    const name = names[index];
    let get = values?.[index];
    try {
      get();
    } catch {
      if (!Object.hasOwn(solution.exports, name)) continue;
      get = () => solution.exports[name];
    }
    Object.defineProperty(variables, name, { get, enumerable: true });
    Object.defineProperty(testsOwn, name, { get });
  }
  checkPrototypes();
  runTests();
  process.once("beforeExit", () => {
    checkPrototypes();
    if (process.exitCode) report("failed", job.whole, "", "The tests set an exit code.");
    if (job.whole) report("passed", job.whole);
    finish();
  });
}

function giveUp(error) {
  reportError(error);
  finish();
}

report("started", job.whole);
process.on("uncaughtException", giveUp);
try {
  run();
} catch (error) {
  giveUp(error);
}
