/** @import { Files } from "./files.js" */
/** @import { Sprite } from "./sprites.js" */
/** @import { Camera, DrawSprite, Fetch, Level, Value } from "./types.js" */
import { boundsOf, fromPlanes, matrixOf } from "./camera.js";
import { loadFiles } from "./files.js";
import { Renderer } from "./renderer.js";
import { Ripples, SOURCE_NUMBERS } from "./ripples.js";
import { drawSprites, spriteArea } from "./sprites.js";

const [OVER_PLANE, MAP_PLANE] = [1, 2];

/** @param {number} value @param {number} size */
const modulo = (value, size) => value - Math.floor(value / size) * size;

/** Exact for the mask and the flow, whose pixels are opaque or blank. @param {ImageBitmap} image */
function pixelsOf(image) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true })
  );
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height).data;
}

/** Draws the water that tarn has exported, and lets a game play with it. Positions are map pixels. */
export class Water {
  /** Seconds since it was loaded. */
  time = 0;
  /** @readonly @type {Level} */
  level;

  #gl;
  #ownsCanvas;
  #files;
  #hasMap;
  /** @type {Renderer | undefined} */
  #renderer;
  #lifetime = new AbortController();
  #ripples = new Ripples();
  /** @type {Sprite[]} */
  #sprites = [];
  #spriteCanvas = new OffscreenCanvas(1, 1);
  /** @type {Map<string, Uint8ClampedArray>} */
  #pixels = new Map();

  /**
   * @param {WebGL2RenderingContext | HTMLCanvasElement | OffscreenCanvas} target the game's context,
   *   or a canvas for the water alone
   * @param {string | URL} folder the address of a folder in `water/levels`
   * @param {string | URL} [mapFolder] that of the pictures that `drawMap` needs
   * @param {Fetch} [fetchFile] in place of `fetch`, for files that are not on a server
   * @returns {Promise<Water>}
   */
  static async load(target, folder, mapFolder, fetchFile) {
    const ownsCanvas = "getContext" in target;
    const gl = ownsCanvas
      ? target.getContext("webgl2", { antialias: false, depth: false })
      : target;
    if (!gl || !("texStorage3D" in gl)) throw new Error("The water needs a WebGL 2 context.");
    const files = await loadFiles(folder, mapFolder, fetchFile);
    const water = new Water(gl, ownsCanvas, files, Boolean(mapFolder));
    try {
      water.#prepare();
    } catch (error) {
      water.destroy();
      throw error;
    }
    return water;
  }

  /**
   * @private
   * @param {WebGL2RenderingContext} gl
   * @param {boolean} ownsCanvas
   * @param {Files} files
   * @param {boolean} hasMap
   */
  constructor(gl, ownsCanvas, files, hasMap) {
    this.level = files.level;
    this.#gl = gl;
    this.#ownsCanvas = ownsCanvas;
    this.#files = files;
    this.#hasMap = hasMap;
    /** @param {Event} event */
    const forget = (event) => {
      event.preventDefault(); // or the browser never restores it
      this.#renderer = undefined;
    };
    gl.canvas.addEventListener("webglcontextlost", forget, { signal: this.#lifetime.signal });
  }

  /** Frees its pictures and all that it made in the context. */
  destroy() {
    this.#lifetime.abort();
    this.#renderer?.destroy();
    this.#renderer = undefined;
    for (const image of this.#files.images.values()) image.close();
    this.#files.images.clear();
    this.#pixels.clear();
  }

  /** @param {number} seconds since the last update */
  update(seconds) {
    if (!Number.isFinite(seconds)) throw new TypeError("update needs a number of seconds.");
    this.time += seconds;
    this.#ripples.update(seconds);
  }

  /**
   * A parameter, or undefined if no body of water has it.
   * @param {string} name
   * @returns {Value | undefined}
   */
  get(name) {
    return structuredClone(this.#bodiesWith(name)[0]?.uniforms[name]);
  }

  /**
   * Changes a parameter, in every body of water that has it.
   * @param {string} name
   * @param {Value} value
   */
  set(name, value) {
    const before = this.get(name);
    if (before === undefined) {
      throw new Error(`${name} is no parameter of this water: export it with that effect on.`);
    }
    const [count, numbers] = [[before].flat().length, [value].flat()];
    if (numbers.length !== count || !numbers.every(Number.isFinite)) {
      throw new TypeError(`${name} is ${count > 1 ? `an array of ${count} numbers` : "a number"}.`);
    }
    for (const body of this.#bodiesWith(name)) {
      body.uniforms[name] = count > 1 ? numbers : numbers[0];
    }
  }

  /**
   * Starts a ring.
   * @param {number} x
   * @param {number} y
   * @param {number} [radius]
   */
  ring(x, y, radius = 0) {
    this.#ripples.ring(x, y, radius);
  }

  /**
   * Trails a wake. Call it before every update.
   * @param {unknown} key of the swimmer's own
   * @param {number} x
   * @param {number} y
   * @param {number} [radius]
   */
  wake(key, x, y, radius = 4) {
    this.#ripples.wake(key, x, y, radius, this.#wakeLength());
  }

  /**
   * Mirrors a sprite about the line `y`, in the next `draw`.
   * @param {number} y
   * @param {DrawSprite} draw
   */
  reflect(y, draw) {
    this.#sprites.push({ y, draw });
  }

  /**
   * Whether water shows there.
   * @param {number} x
   * @param {number} y
   */
  isWater(x, y) {
    return this.#uniformsAt(x, y) !== undefined;
  }

  /**
   * The current, in pixels a second.
   * @param {number} x
   * @param {number} y
   */
  current(x, y) {
    const speed = this.#uniformsAt(x, y)?.flow_speed ?? 0;
    const [red, green] = this.#read("flow", x, y) ?? [128, 128];
    return { x: ((red - 128) / 127) * speed, y: ((green - 128) / 127) * speed };
  }

  /**
   * How far the swell lifts the surface.
   * @param {number} x
   * @param {number} y
   */
  height(x, y) {
    // This is the shader's waves_swell and waves_rise.
    const waves = this.#uniformsAt(x, y);
    if (!waves?.waves_height) return 0;
    const { loop_seconds: loop, tiles, view } = this.level;
    const cycles = Math.max(1, Math.round(loop / waves.waves_period));
    const fit = loop / cycles / waves.waves_period;
    /** @param {number} part @param {number} size */
    const frequency = (part, size) => {
      part /= waves.waves_length * fit;
      return tiles ? Math.round(part * size) / size : part;
    };
    const angle = (waves.waves_direction * Math.PI) / 180;
    const turns =
      x * frequency(Math.cos(angle), view[2]) +
      y * frequency(Math.sin(angle), view[3]) -
      (cycles * this.#loopTime()) / loop;
    return Math.sin(2 * Math.PI * turns) * waves.waves_height * Math.min(fit, 1);
  }

  /**
   * Draws the water, over the game's map.
   * @param {Camera} camera
   */
  draw(camera) {
    const sprites = this.#sprites.splice(0);
    const renderer = this.#prepare();
    if (!renderer) return;
    const { bodies, view, wakes } = this.level;
    const matrix = matrixOf(this.#gl, camera);
    const bounds = boundsOf(matrix);
    if (!Number.isFinite(bounds.left)) return; // a zoom of 0 shows nothing
    const area = spriteArea(this.level, bounds);
    /** @param {string} sampler @param {boolean} isFlipped */
    const upload = (sampler, isFlipped) => {
      drawSprites(this.#spriteCanvas, this.level, area, sprites, isFlipped);
      renderer.upload(sampler, this.#spriteCanvas, true);
    };
    if (sprites.length && bodies.some((body) => body.reflects)) upload("water_reflected", true);
    if (sprites.length && bodies.some((body) => body.mirrors)) upload("water_upright", false);
    const ripples = this.#ripples.numbers(wakes[this.#frame()] ?? [], this.#wakeLength());
    const values = {
      ...this.#planeValues(matrix),
      loop_time: this.#loopTime(),
      camera: [bounds.left - view[0], bounds.top - view[1]],
      water_sprites: [area.x, area.y, sprites.length ? area.scale : 0],
      water_ripples: ripples,
      water_ripple_count: ripples.length / SOURCE_NUMBERS,
    };
    renderer.bodies.forEach((pass, index) =>
      renderer.draw(pass, { ...bodies[index].uniforms, ...values }),
    );
  }

  /**
   * Draws what hangs over the water, and the scene's own sprites.
   * @param {Camera} camera
   */
  drawOver(camera) {
    this.#drawPlane("over", OVER_PLANE, camera);
  }

  /**
   * Draws the rest of the map, for a game that has no tile map of its own.
   * @param {Camera} camera
   */
  drawMap(camera) {
    if (!this.#hasMap) throw new Error("drawMap needs the map's folder: give it to Water.load.");
    this.#drawPlane("map", MAP_PLANE, camera);
  }

  /** Clears a canvas of its own. The browser also does, each time that it has shown it. */
  clear() {
    this.#gl.clearBufferfv(this.#gl.COLOR, 0, [0, 0, 0, 0]);
  }

  /** Gives nothing while the context is lost, and builds everything again once it is back. */
  #prepare() {
    const gl = this.#gl;
    if (this.#lifetime.signal.aborted) throw new Error("This water has been destroyed.");
    if (gl.isContextLost()) return undefined;
    if (this.#ownsCanvas) gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    return (this.#renderer ??= new Renderer(gl, this.#files));
  }

  /** @param {"over" | "map"} pass @param {number} plane @param {Camera} camera */
  #drawPlane(pass, plane, camera) {
    const renderer = this.#prepare();
    renderer?.draw(renderer[pass], {
      ...this.#planeValues(matrixOf(this.#gl, camera)),
      picture_plane: plane,
    });
  }

  /** @param {number[]} matrix */
  #planeValues(matrix) {
    return {
      water_to_clip: fromPlanes(matrix, this.level),
      water_blocks: this.level.blocks,
      water_frame: this.#frame(),
    };
  }

  /** The shader's floats see only this, so they lose nothing as the hours pass. */
  #loopTime() {
    return modulo(this.level.start + this.time, this.level.loop_seconds);
  }

  #frame() {
    return modulo(Math.floor(this.time * this.level.fps + 0.001), this.level.frames);
  }

  #wakeLength() {
    return Number(this.get("ripples_wake_length") ?? 40);
  }

  /** @param {string} name */
  #bodiesWith(name) {
    return this.level.bodies.filter((body) => Object.hasOwn(body.uniforms, name));
  }

  /** @param {number} x @param {number} y */
  #uniformsAt(x, y) {
    const body = this.level.bodies[(this.#read("mask", x, y)?.[0] ?? 0) - 1];
    return /** @type {Record<string, number> | undefined} */ (
      body?.air ? undefined : body?.uniforms
    );
  }

  /**
   * The red and green of a plane, from 0 to 255. Nothing where the plane is blank.
   * @param {string} plane
   * @param {number} x
   * @param {number} y
   */
  #read(plane, x, y) {
    const { density, window, page_size: size } = this.level;
    x = Math.floor(x * density) - window[0];
    y = Math.floor(y * density) - window[1];
    const [column, row] = [modulo(x, size[0]), modulo(y, size[1])];
    const file = `${plane}-${x - column}-${y - row}.png`;
    const image = this.#files.images.get(file);
    if (!image) return undefined;
    const pixels = this.#pixels.get(file) ?? pixelsOf(image);
    this.#pixels.set(file, pixels);
    const at = 4 * (row * size[0] + column);
    return [pixels[at], pixels[at + 1]];
  }
}
