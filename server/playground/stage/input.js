/** Turns the pointer and the keyboard into a tool's presses and drags, or into moves of the view. */
/** @import { Point } from "../core/types.js" */
/** @import { Drag, Viewport } from "./viewport.js" */

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** In pixels of the page. */
const KEY_STEP = 12;
const WHEEL_STEP = 50;
const PINCH_STEP = Math.log(1.4);

/** @type {(at: Point) => Point} */
const whole = ([x, y]) => [Math.floor(x), Math.floor(y)];

/** @param {Viewport} viewport */
export function listenToPointer(viewport) {
  const { element } = viewport;
  /** @type {Map<number, PointerEvent>} the last event of each pointer that is down */
  const down = new Map();
  /** @type {Drag | undefined} */
  let drag;
  let pans = false;
  let wheeled = 0;
  let pinchedFrom = 0;

  function spread() {
    const [a, b = a] = down.values();
    return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  }

  element.onpointerdown = (event) => {
    if (event.button > 1) return;
    element.setPointerCapture(event.pointerId);
    down.set(event.pointerId, event);
    pinchedFrom = spread();
    drag?.cancel?.();
    const at = viewport.pointAt(event);
    const { press } = viewport.tool.value;
    const isNear = viewport.confine(at).every((value, i) => Math.abs(value - at[i]) <= KEY_STEP);
    pans = !press || event.button === 1 || !isNear || down.size > 1;
    drag = pans ? undefined : press?.(whole(viewport.confine(at)));
    viewport.draw();
  };
  element.onpointermove = (event) => {
    const at = (viewport.cursor = viewport.pointAt(event));
    const last = down.get(event.pointerId);
    if (last) down.set(event.pointerId, event);
    if (last && pans) {
      const from = viewport.pointAt(last);
      viewport.panBy([(from[0] - at[0]) / down.size, (from[1] - at[1]) / down.size]);
      if (down.size > 1 && Math.abs(Math.log(spread() / pinchedFrom)) > PINCH_STEP) {
        viewport.zoomBy(spread() > pinchedFrom ? 1 : -1, at);
        pinchedFrom = spread();
      }
    }
    if (last) drag?.move?.(whole(viewport.confine(at)));
    viewport.draw();
  };
  element.onpointerup = element.onpointercancel = (event) => {
    if (!down.delete(event.pointerId)) return;
    (event.type === "pointerup" ? drag?.release : drag?.cancel)?.();
    drag = undefined;
    viewport.draw();
  };
  element.onpointerleave = () => {
    viewport.cursor = undefined;
    viewport.draw();
  };
  element.onwheel = (event) => {
    event.preventDefault();
    wheeled += event.deltaY;
    if (Math.abs(wheeled) < WHEEL_STEP) return;
    viewport.zoomBy(wheeled < 0 ? 1 : -1, viewport.pointAt(event));
    wheeled = 0;
  };
}

/**
 * The arrows move a cursor, Enter presses, and Shift with the arrows drags.
 * @param {Viewport} viewport
 */
export function listenToKeys(viewport) {
  const { element } = viewport;
  /** @type {Drag | undefined} */
  let drag;
  const release = () => {
    drag?.release?.();
    drag = undefined;
    viewport.draw();
  };

  element.onkeydown = (event) => {
    const { press, remove } = viewport.tool.value;
    const from = viewport.cursor ?? viewport.centre;
    const arrow = ARROWS[event.key];
    if (arrow) {
      const step = Math.max(1, KEY_STEP / viewport.zoom);
      const to = viewport.confine([from[0] + arrow[0] * step, from[1] + arrow[1] * step]);
      if (event.shiftKey) drag ??= press?.(whole(from)) ?? {};
      drag?.move?.(whole(to));
      viewport.cursor = press && to;
      const [x, y, width, height] = viewport.visible;
      if (!press || to[0] < x || to[1] < y || to[0] > x + width || to[1] > y + height) {
        viewport.panBy([arrow[0] * step * 3, arrow[1] * step * 3]);
      }
    } else if (event.key === "Enter") {
      press?.(whole(from))?.release?.();
    } else if (event.key === "Delete" || event.key === "Backspace") {
      remove?.();
    } else {
      return;
    }
    event.preventDefault();
    viewport.draw();
  };
  element.onkeyup = (event) => event.key === "Shift" && release();
  element.onblur = release;
}
