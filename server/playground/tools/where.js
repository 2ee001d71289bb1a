/** Corrections as `where` lists, kept short enough to read. */
/** @import { Json, Point, Region } from "../core/types.js" */
import { listOf, same } from "../core/json.js";

/**
 * The list that holds, also where the scene is silent.
 * @type {(where: Json) => Json[]}
 */
export const selectorsOf = (where) => listOf(where ?? "auto");

/** @type {(selector: Json) => Json} */
export const positive = (selector) => selector?.not ?? selector;

/** @type {(a: Point, b: Point) => Region} */
export const spanned = (a, b) => [
  Math.min(a[0], b[0]),
  Math.min(a[1], b[1]),
  Math.abs(a[0] - b[0]) + 1,
  Math.abs(a[1] - b[1]) + 1,
];

/**
 * Whether `later` decides every pixel that `earlier` does.
 * @param {Json} later
 * @param {Json} earlier
 */
function covers(later, earlier) {
  if (same(later, earlier)) return true;
  if (!later.rect) return false;
  const [left, top, width, height] = later.rect;
  const [x, y, across, down] = listOf(earlier?.rect);
  const corners = earlier?.polygon ?? [
    [x, y],
    [x + across, y + down],
  ];
  return listOf(corners).every(
    (at) => at?.[0] >= left && at[1] >= top && at[0] <= left + width && at[1] <= top + height,
  );
}

/**
 * The list with `selectors` after it, less what they make needless.
 * @type {(list: Json[], selectors: Json[]) => Json[]}
 */
export function appended(list, selectors) {
  const kept = list.filter(
    (earlier) => !selectors.some((later) => covers(positive(later), positive(earlier))),
  );
  // With nothing before it, a `not` would be dropped, and the water would be found again.
  const isDry = [...kept, ...selectors].every((selector) => selector?.not);
  return isDry ? ["auto", { not: "auto" }] : [...kept, ...selectors];
}

/**
 * The shortest value of `where` that says what the list does.
 * @param {Json[]} list
 * @returns {Json}
 */
export function shortForm(list) {
  const isDried = same(list[1], { not: list[0] });
  const rest = list.slice(isDried ? 2 : 0);
  const first = rest.findIndex((selector) => !selector?.not);
  if (first < 0) return isDried ? list.slice(0, 2) : undefined;
  const kept = rest.slice(first);
  return kept.length > 1 ? kept : kept[0] === "auto" ? undefined : kept[0];
}

/** @type {(selector: Json) => string} */
export const describe = (selector) =>
  typeof selector === "string"
    ? selector
    : Object.entries(selector ?? {})
        .map(
          ([key, value]) =>
            `${key} ${key === "not" ? describe(value) : [value].flat(2).join(", ")}`,
        )
        .join();
