/** How settings lie over one another, as in api/scene/gather.c, and the way back. */
/** @import { Json, Path } from "./types.js" */
import { isObject, same } from "./json.js";

/**
 * @param {Json} under
 * @param {Json} over
 * @param {string | number} [key] that both are the value of
 * @returns {Json}
 */
export function merge(under, over, key) {
  if (under === undefined || over === undefined) return over === undefined ? under : over;
  if (key === "water" && Array.isArray(over)) return over.map((body) => merge(under, body));
  if (key === "water" && Array.isArray(under) && under.length && isObject(over)) {
    return under.map((body) => merge(body, over));
  }
  if (key === "where" || !isObject(under) || !isObject(over)) return over;
  const merged = Object.keys(over).map((name) => [name, merge(under[name], over[name], name)]);
  return { ...under, ...Object.fromEntries(merged) };
}

/**
 * What to lay over `under` to get `wanted`. All of `own` that still holds stays as it is written.
 * @param {Json} under
 * @param {Json} own what lies over it now
 * @param {Json} wanted
 * @param {(path: Path) => Json} usualAt a value that means the same as none, since a key that is
 *   inherited cannot be taken out
 * @param {Path} [path]
 * @returns {Json}
 */
export function unmerge(under, own, wanted, usualAt, path = []) {
  const key = path.at(-1);
  if (under === undefined) return wanted;
  if (same(merge(under, own, key), wanted)) return own;
  if (path.length && same(under, wanted)) return undefined;
  if (wanted === undefined) wanted = usualAt(path);
  if (wanted === undefined && isObject(under)) wanted = {};
  if (key === "water" && Array.isArray(under) && isObject(wanted)) return [wanted];
  /** @type {(step: string | number, below: Json) => Json} */
  const into = (step, below) => unmerge(below, own?.[step], wanted[step], usualAt, [...path, step]);
  if (key === "water" && isObject(under) && Array.isArray(wanted)) {
    return wanted.map((_, index) => into(index, under) ?? {});
  }
  if (key === "where" || !isObject(under) || !isObject(wanted)) return wanted;
  const entries = Object.keys({ ...wanted, ...under })
    .map((name) => [name, into(name, under[name])])
    .filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries);
}
