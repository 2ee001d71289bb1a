/** The game's rings and wakes, as the list that the shader reads. */
const [CONTACT, RING, WAKE] = [0, 1, 2];
const MOST_SOURCES = 64;
export const SOURCE_NUMBERS = 8;
const RING_SECONDS = 1.2;
const WAKE_SECONDS = 1.5; // for a wake to fade, once its swimmer has stopped
const WAKE_PIECES = 4;

/**
 * @typedef {{x: number, y: number, seconds: number}} Place
 * @typedef {object} Trail
 * @property {Place[]} places the swimmer's first, and then a few that it has passed
 * @property {number} radius
 * @property {boolean} isFresh whether the first place was given since the last update
 * @property {number} unseen seconds since the game last named the swimmer
 */

/** @param {Place} a @param {Place} b */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @param {Place} from @param {Place} place @param {Place} [to] */
const isOnTheWay = (from, place, to) =>
  to && distance(from, place) + distance(place, to) < distance(from, to) + 0.01;

/**
 * Pieces in one direction are joined, which is smoother and costs the shader less.
 * @param {Trail} trail
 * @param {number} length
 */
function trailNumbers({ places, radius, unseen }, length) {
  const numbers = [];
  let from = places[0];
  let age = from.seconds / WAKE_SECONDS;
  if (unseen < 0.1 * WAKE_SECONDS) {
    numbers.push(from.x - radius + 1, from.y, from.x + radius - 1, from.y, CONTACT, 0, 0, 0);
  }
  for (let i = 1, behind = 0; i < places.length && age < 1; i++) {
    const to = places[i];
    behind += distance(places[i - 1], to);
    const older = Math.max(behind / length, to.seconds / WAKE_SECONDS);
    if (older < 1 && isOnTheWay(from, to, places[i + 1])) continue;
    if (distance(from, to) > 0.5) {
      const share = older > 1 ? (1 - age) / (older - age) : 1;
      const last = [from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share];
      numbers.push(from.x, from.y, ...last, WAKE, radius, age, Math.min(older, 1));
    }
    [from, age] = [to, older];
  }
  return numbers;
}

export class Ripples {
  /** @type {(Place & {radius: number})[]} */
  #rings = [];
  /** @type {Map<unknown, Trail>} */
  #trails = new Map();

  /** @param {number} x @param {number} y @param {number} radius */
  ring(x, y, radius) {
    this.#rings = [{ x, y, radius, seconds: 0 }, ...this.#rings].slice(0, MOST_SOURCES);
  }

  /**
   * @param {unknown} key
   * @param {number} x
   * @param {number} y
   * @param {number} radius
   * @param {number} length
   */
  wake(key, x, y, radius, length) {
    const head = { x, y, seconds: 0 };
    let places = this.#trails.get(key)?.places;
    if (!places || distance(head, places[0]) > length) {
      places = [head, { ...head }];
    } else if (distance(head, places[0]) > 0) {
      // A swimmer at rest keeps its old place, so that its wake fades.
      const isFar = distance(places[0], places[1]) >= length / WAKE_PIECES;
      places = [head, ...places.slice(isFar ? 0 : 1)].slice(0, WAKE_PIECES + 2);
    }
    this.#trails.set(key, { places, radius, isFresh: places[0] === head, unseen: 0 });
  }

  /** @param {number} seconds */
  update(seconds) {
    for (const ring of this.#rings) ring.seconds += seconds;
    this.#rings = this.#rings.filter((ring) => ring.seconds < RING_SECONDS);
    for (const [key, trail] of this.#trails) {
      for (const place of trail.places.slice(trail.isFresh ? 1 : 0)) place.seconds += seconds;
      trail.isFresh = false;
      trail.unseen += seconds;
      if (trail.unseen >= WAKE_SECONDS) this.#trails.delete(key);
    }
  }

  /**
   * @param {number[]} own of the scene's own sprites, which come first
   * @param {number} length of a wake
   */
  numbers(own, length) {
    const trails = [...this.#trails.values()].flatMap((trail) => trailNumbers(trail, length));
    const rings = this.#rings.flatMap(({ x, y, radius, seconds }) => {
      const age = seconds / RING_SECONDS;
      return [x, y, x, y, RING, radius, age, age];
    });
    return [...own, ...trails, ...rings].slice(0, MOST_SOURCES * SOURCE_NUMBERS);
  }
}
