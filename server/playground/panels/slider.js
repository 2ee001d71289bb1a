/** The values that a slider stops at. */
/** @import { Declaration } from "../core/types.js" */

const MOST_STEPS = 200;
const TURN = 360;
/** From the roundest down. */
const UNITS = [1000, 500, 100, 50, 10, 5, 1, 0.5, 0.1, 0.05, 0.01, 0.005, 0.001];

/**
 * The roundest number from `low` up to `high`, if there is one that is worth a step.
 * @type {(low: number, high: number, finest: number) => number[]}
 */
const roundestIn = (low, high, finest) =>
  UNITS.filter((unit) => unit >= Math.max(finest, Math.abs(low) / 100))
    .map((unit) => Number((Math.ceil(low / unit) * unit).toFixed(3)))
    .filter((value) => value < high)
    .slice(0, 1);

/**
 * Each step has a value of its own, and round numbers and the default are among them. Where the
 * default is near the bottom of the range, the bottom gets more of the slider.
 * @param {Declaration} declaration
 * @param {number} [whole] what a loop divides into equal parts of about this value
 */
export function sliderScale({ type, range = [0, 1], default: usual, unit }, whole) {
  // A second turn would only repeat the first.
  const isAngle = unit === "degrees" && range[0] <= 0 && range[1] >= TURN;
  const [least, most] = isAngle ? [0, TURN] : range;
  const span = most - least;
  const share = (usual - least) / span;
  const power = isAngle || least < 0 ? 1 : share > 0 && share < 0.05 ? 3 : share < 0.2 ? 2 : 1;
  const finest = type === "integer" ? 1 : span < 0.5 ? 0.001 : 0.01;
  /** @param {number} step */
  const edge = (step) => least + span * (step / MOST_STEPS) ** power;
  const round = Array.from({ length: MOST_STEPS }, (_, step) =>
    roundestIn(edge(step), edge(step + 1), finest),
  );
  // The values between those parts all look the same.
  /** @type {(value: number) => number} */
  const fitted = (value) =>
    whole && value > 0
      ? Number((whole / Math.max(1, Math.round(whole / value))).toPrecision(3))
      : value;
  /** @type {(value: number) => number} */
  const inRange = (value) => Math.min(Math.max(fitted(value), least), most);
  const values = [...new Set([least, most, usual ?? least, ...round.flat()].map(inRange))].sort(
    (a, b) => a - b,
  );
  return {
    values,
    /** @param {number} value */
    stepOf(value) {
      const wanted = isAngle && value < 0 ? value + TURN : fitted(value);
      const distances = values.map((each) => Math.abs(each - wanted));
      return distances.indexOf(Math.min(...distances));
    },
  };
}
