/** Reading and changing JSON of any shape, and its text. */
/** @import { Json, Path, Point } from "./types.js" */

const LINE_WIDTH = 40;

/** A string with the colon that makes it a key, a bare word or number, or a bracket or comma. */
export const TOKEN = /("[^"\\\n]*(?:\\.[^"\\\n]*)*")(\s*:)?|[\w.+-]+|[{}[\],]/g;

/** @param {Json} value */
export const isObject = (value) => typeof value === "object" && !!value && !Array.isArray(value);

/**
 * @param {Json} value
 * @returns {value is Point}
 */
export const isPoint = (value) =>
  Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);

/** @type {(a: Json, b: Json) => boolean} */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @type {(json: Json, path: Path) => Json} */
export const getAt = (json, path) => path.reduce((value, key) => value?.[key], json);

/**
 * For keys where one thing is short for a list of one.
 * @type {(value: Json) => Json[]}
 */
export const listOf = (value) =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

/**
 * A copy with `value` at `path`, or with nothing there if it is undefined.
 * @param {Json} json
 * @param {Path} path
 * @param {Json} value
 * @returns {Json}
 */
export function setAt(json, path, value) {
  if (!path.length) return value;
  const [key, ...rest] = path;
  if (value === undefined && getAt(json, path) === undefined) return json;
  const next = setAt(json?.[key], rest, value);
  if (typeof key === "number") {
    const list = [...listOf(json)];
    list.splice(key, 1, ...(next === undefined ? [] : [next]));
    return list;
  }
  const object = { ...(isObject(json) ? json : {}), [key]: next };
  if (next === undefined) delete object[key];
  return object;
}

/** @param {string} text valid JSON */
function repeatsKey(text) {
  /** @type {Set<string>[]} */
  const around = [];
  for (const { 0: token, 1: string, 2: colon } of text.matchAll(TOKEN)) {
    if (token === "{") around.push(new Set());
    if (token === "}") around.pop();
    if (colon && around.at(-1)?.has(string)) return true;
    if (colon) around.at(-1)?.add(string);
  }
  return false;
}

/**
 * Undefined unless the text is a JSON object. Of a repeated key, one value would be lost.
 * @param {string} text
 * @returns {Json}
 */
export function parseObject(text) {
  try {
    const json = JSON.parse(text);
    return isObject(json) && !repeatsKey(text) ? json : undefined;
  } catch {
    return undefined;
  }
}

/** @type {(path: Path) => string} */
export const pointerTo = (path) =>
  path.map((key) => "/" + String(key).replaceAll("~", "~0").replaceAll("/", "~1")).join("");

/**
 * Short objects stay on one line, and so do numbers and points however many they are.
 * @param {Json} json
 * @param {string} [indent]
 * @param {string} [key] with its colon
 * @returns {string}
 */
export function formatJson(json, indent = "", key = "") {
  if (typeof json !== "object" || !json) return key + JSON.stringify(json);
  const isList = Array.isArray(json);
  const [open, close] = isList ? "[]" : "{}";
  const inner = indent + "  ";
  const items = Object.entries(json).map(([name, value]) =>
    formatJson(value, inner, isList ? "" : `${JSON.stringify(name)}: `),
  );
  const line = key + open + items.join(", ") + close;
  const fits = indent && indent.length + line.length <= LINE_WIDTH && !line.includes("\n");
  if (fits || !items.length || (isList && json.flat().every(Number.isFinite))) return line;
  return `${key}${open}\n${inner}${items.join(`,\n${inner}`)}\n${indent}${close}`;
}

/**
 * The line, from 1, of the value at `pointer`, or else of the nearest one around it.
 * @param {string} text valid JSON
 * @param {string} pointer
 */
export function lineAt(text, pointer) {
  /** @type {Path} */
  const path = [];
  let best = { depth: -1, index: 0 };
  for (const { 0: token, 1: string, 2: colon, index } of text.matchAll(TOKEN)) {
    const last = path.length - 1;
    if (token === "}" || token === "]") {
      path.pop();
    } else if (token === ",") {
      if (typeof path[last] === "number") path[last]++;
    } else {
      if (colon) path[last] = JSON.parse(string);
      const leadsThere = `${pointer}/`.startsWith(`${pointerTo(path)}/`);
      if (leadsThere && path.length > best.depth) best = { depth: path.length, index };
      if (token === "{" || token === "[") path.push(token === "[" ? 0 : "");
    }
  }
  return text.slice(0, best.index).split("\n").length;
}

/** @type {<T>(items: Iterable<T>, keyOf: (item: T) => string) => Map<string, T[]>} */
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}
