/** Turns the pointer and the keyboard into a tool's presses and drags, or into moves of the view. */
/** @import { Point } from "../core/types.js" */
/** @import { Drag, Viewport } from "./viewport.js" */
import { watch } from "../core/signal.js";

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** In pixels of the page. */
const KEY_STEP = 12;
const REACH = { fine: 12, touch: 22 };
const SHORTEST_DRAG = { fine: 4, touch: 10 };
const WHEEL_STEP = 50;
const PINCH_STEP = Math.log(1.4);

/** @type {(at: Point) => Point} */
const whole = ([x, y]) => [Math.floor(x), Math.floor(y)];

/** @param {PointerEvent} event */
const kindOf = ({ pointerType }) => (pointerType === "touch" ? "touch" : "fine");

/** @type {(a: PointerEvent, b: PointerEvent) => number} */
const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/**
 * The one drag that is under way, by pointer or by keys. Escape or a change of tool cancels it.
 * @param {Viewport} viewport
 */
function dragOn(viewport) {
  const state = {
    /** @type {Drag | undefined} */
    current: undefined,
    /** @param {boolean} releases */
    finish(releases) {
      const drag = state.current;
      state.current = undefined;
      if (releases) drag?.release?.();
      drag?.end?.();
      viewport.draw();
    },
  };
  window.addEventListener("keydown", ({ key }) => key === "Escape" && state.finish(false));
  watch([viewport.tool], () => state.finish(false));
  return state;
}

/** @param {Viewport} viewport */
export function listenToInput(viewport) {
  const drag = dragOn(viewport);
  listenToPointer(viewport, drag);
  listenToKeys(viewport, drag);
}

/**
 * @param {Viewport} viewport
 * @param {ReturnType<typeof dragOn>} drag
 */
function listenToPointer(viewport, drag) {
  const { element } = viewport;
  /** @type {Map<number, PointerEvent>} the last event of each pointer that is down */
  const down = new Map();
  /** @type {PointerEvent | undefined} the press, for as long as it may still be a click */
  let pressed;
  let pans = false;
  let wheeled = 0;
  let pinchedFrom = 0;

  function spread() {
    const [a, b = a] = down.values();
    return apart(a, b);
  }

  /**
   * The pixel of the map under the pointer, if it is on the picture or close to it.
   * @param {PointerEvent} event
   */
  function aim(event) {
    const at = (viewport.cursor = viewport.pointAt(event));
    const reach = REACH[kindOf(event)] / viewport.zoom;
    const isNear = viewport.confine(at).every((value, i) => Math.abs(value - at[i]) <= reach + 1);
    return { at: isNear ? whole(viewport.confine(at)) : undefined, reach };
  }

  element.onpointerdown = (event) => {
    if (event.button > 1) return;
    element.setPointerCapture(event.pointerId);
    down.set(event.pointerId, event);
    pinchedFrom = spread();
    pressed = event;
    drag.finish(false);
    const { at, reach } = aim(event);
    const { press, hover } = viewport.tool.value;
    pans = !press || event.button === 1 || !at || down.size > 1;
    // A finger cannot hover, so it sees what it would take by resting.
    hover?.(pans ? undefined : at, reach);
    if (at && !pans) drag.current = press?.(at, reach);
    viewport.draw();
  };
  element.onpointermove = (event) => {
    const aimed = aim(event);
    const at = viewport.pointAt(event);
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
    if (pressed && apart(pressed, event) >= SHORTEST_DRAG[kindOf(event)]) pressed = undefined;
    if (!last) viewport.tool.value.hover?.(aimed.at, aimed.reach);
    else if (!pressed) drag.current?.move?.(whole(viewport.confine(at)));
    viewport.draw();
  };
  element.onpointerup = element.onpointercancel = (event) => {
    if (down.delete(event.pointerId)) drag.finish(event.type === "pointerup");
  };
  element.onpointerleave = () => {
    viewport.cursor = undefined;
    viewport.tool.value.hover?.(undefined, 0);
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
 * @param {ReturnType<typeof dragOn>} drag
 */
function listenToKeys(viewport, drag) {
  const { element } = viewport;
  let isDragging = false;
  const release = () => {
    if (isDragging) drag.finish(true);
    isDragging = false;
  };

  element.onkeydown = (event) => {
    const { press, hover, remove } = viewport.tool.value;
    const reach = REACH.fine / viewport.zoom;
    const from = viewport.cursor ?? viewport.centre;
    const arrow = ARROWS[event.key];
    if (arrow) {
      const step = Math.max(1, KEY_STEP / viewport.zoom);
      const to = viewport.confine([from[0] + arrow[0] * step, from[1] + arrow[1] * step]);
      if (event.shiftKey && !isDragging) drag.current = press?.(whole(from), reach);
      isDragging = event.shiftKey;
      if (isDragging) drag.current?.move?.(whole(to));
      else hover?.(whole(to), reach);
      viewport.cursor = press && to;
      const [x, y, width, height] = viewport.visible;
      if (!press || to[0] < x || to[1] < y || to[0] > x + width || to[1] > y + height) {
        viewport.panBy([arrow[0] * step * 3, arrow[1] * step * 3]);
      }
    } else if (event.key === "Enter") {
      drag.current ??= press?.(whole(from), reach);
      drag.finish(true);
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
