/** A game that performs the plays of ../plays.py, in a WebGL context of its own. */
import { Water } from "./water/water.js";

const canvas = document.createElement("canvas");
const gl = canvas.getContext("webgl2", { antialias: false });
let levels, water, figure;

function clear(...color) {
  gl.clearColor(...color);
  gl.clear(gl.COLOR_BUFFER_BIT);
}

function drawFigure({ x, y, zoom }) {
  const [left, top, width, height] = figure;
  const box = [left - x, canvas.height / zoom - (top + height - y), width, height];
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(...box.map((part) => part * zoom));
  clear(1, 0, 1, 1);
  gl.disable(gl.SCISSOR_TEST);
}

const steps = {
  use: (index) => void (water = levels[index]),
  update: (seconds) => levels.forEach((level) => level.update(seconds)),
  set: (name, value) => water.set(name, value),
  ring: (x, y, radius) => water.ring(x, y, radius),
  wake: (x, y, radius) => water.wake("swimmer", x, y, radius),
  figure: (...rect) => void (figure = rect),
  isWater: (x, y) => water.isWater(x, y),
  current: (x, y) => Object.values(water.current(x, y)),
  height: (x, y) => water.height(x, y),
  draw(x, y, zoom, width, height) {
    const camera = { x, y, zoom };
    Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    clear(0, 0, 0, 1);
    water.drawMap(camera);
    if (figure) {
      water.reflect(figure[1] + figure[3], (context) => {
        context.fillStyle = "#f0f";
        context.fillRect(...figure);
      });
    }
    water.draw(camera);
    if (figure) drawFigure(camera);
    water.drawOver(camera);
    return canvas.toDataURL().split(",")[1];
  },
};

export async function perform() {
  const results = [];
  for (const [names, script] of await (await fetch("script.json")).json()) {
    levels = await Promise.all(
      names.map((name) => Water.load(gl, `water/levels/${name}`, `demo/levels/${name}`)),
    );
    [water, figure] = [levels[0], undefined];
    const answers = script.map(([step, ...values]) => steps[step](...values));
    results.push(answers.filter((answer) => answer !== undefined));
    for (const level of levels) level.destroy();
  }
  return results;
}
