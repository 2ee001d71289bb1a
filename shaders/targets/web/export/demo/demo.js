/** The demo: the level as tarn renders it. While the pointer is pressed, a swimmer follows it. */
import { Water } from "../water/water.js";

const page = /** @type {HTMLElement} */ (document.querySelector("main"));
const status = /** @type {HTMLElement} */ (document.querySelector("p"));
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const screen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

// The water has a canvas of its own, which is copied to the screen under the swimmer and over it.
const layer = document.createElement("canvas");
const query = new URLSearchParams(location.search);
const levels = String(document.body.dataset.levels).split(" ");
const name = query.get("level") ?? levels[0];
if (!/^\w+$/.test(name)) throw new Error(`?level needs one of ${levels.join(", ")}.`);
document.title = name;
const water = await Water.load(layer, `water/levels/${name}`, `demo/levels/${name}`);
const { view, scale } = water.level;
const [width, height] = [Math.round(view[2] * scale), Math.round(view[3] * scale)];
const rain = water.get("rain_rate");
const pausedAt = query.get("time");

/** @type {{x: number, y: number} | undefined} */
let swimmer;
/** @type {number | undefined} */
let lastTime;
let request = 0;

/** @param {number} x @param {number} y on the canvas */
const toMap = (x, y) => ({
  x: view[0] + (x + Math.round(scrollX)) / scale,
  y: view[1] + (y + Math.round(scrollY)) / scale,
});

/**
 * @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} context
 * @param {{x: number, y: number}} at
 */
function drawSwimmer(context, { x, y }) {
  y -= water.height(x, y);
  context.fillStyle = "#e64033";
  context.fillRect(x - 4, y - 10, 8, 10);
  context.fillStyle = "#ffd9b3";
  context.beginPath();
  context.arc(x, y - 13, 4, 0, 2 * Math.PI);
  context.fill();
}

/** @param {{x: number, y: number}} at */
function describe({ x, y }) {
  if (!water.isWater(x, y)) return "land";
  const current = water.current(x, y);
  const height = water.height(x, y).toFixed(1);
  return `water: current ${Math.round(current.x)}, ${Math.round(current.y)}; height ${height}`;
}

function copyLayer() {
  screen.resetTransform();
  screen.drawImage(layer, 0, 0);
  water.clear();
}

function draw() {
  const size = {
    width: Math.min(width, Math.max(innerWidth, 1)),
    height: Math.min(height, Math.max(innerHeight, 1)),
  };
  for (const each of [canvas, layer]) {
    if (each.width !== size.width || each.height !== size.height) Object.assign(each, size);
  }
  const [camera, at] = [{ ...toMap(0, 0), zoom: scale }, swimmer];
  screen.clearRect(0, 0, size.width, size.height);
  water.drawMap(camera);
  if (at) water.reflect(at.y, (context) => drawSwimmer(context, at));
  water.draw(camera);
  if (at) {
    copyLayer();
    screen.setTransform(scale, 0, 0, scale, -camera.x * scale, -camera.y * scale);
    drawSwimmer(screen, at);
  }
  water.drawOver(camera);
  copyLayer();
  status.textContent = at ? describe(at) : "";
  document.body.dataset.state = "drawn";
}

/** @param {number} now in milliseconds */
function step(now) {
  if (pausedAt === null) {
    if (swimmer) water.wake("swimmer", swimmer.x, swimmer.y, 4);
    water.update((now - (lastTime ?? now)) / 1000);
    lastTime = now;
    requestFrame();
  }
  draw();
}

function requestFrame() {
  cancelAnimationFrame(request);
  request = requestAnimationFrame(step);
}

/** @param {PointerEvent} [event] of the pointer that is down, if one is */
function swim(event) {
  swimmer = event && toMap(event.clientX, event.clientY);
  if (rain !== undefined) water.set("rain_rate", Number(rain) + (swimmer ? 120 : 0));
  requestFrame();
}

canvas.addEventListener("pointerdown", (event) => {
  const { x, y } = toMap(event.clientX, event.clientY);
  canvas.setPointerCapture(event.pointerId);
  water.ring(x, y, 4);
  swim(event);
});
canvas.addEventListener("pointermove", (event) => swimmer && swim(event));
canvas.addEventListener("pointerup", () => swim());
canvas.addEventListener("pointercancel", () => swim());
layer.addEventListener("webglcontextrestored", requestFrame);
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  const way = { n: 1, p: -1 }[key];
  if (!way || ctrlKey || metaKey) return;
  query.set("level", levels[(levels.indexOf(name) + way + levels.length) % levels.length]);
  location.search = String(query);
});
addEventListener("scroll", requestFrame);
addEventListener("resize", requestFrame);

if (!Number.isFinite(Number(pausedAt))) throw new Error("?time needs a number of seconds.");
water.update(Number(pausedAt));
Object.assign(page.style, { width: `${width}px`, height: `${height}px` });
requestFrame();
