/** Draws the water that tarn has exported, and lets a game play with it. Positions are map pixels. */
export class Water {
  /**
   * @param {WebGL2RenderingContext | HTMLCanvasElement | OffscreenCanvas} target the game's context,
   *   or a canvas for the water alone
   * @param {string | URL} folder the address of a folder in `water/levels`
   * @param {string | URL} [mapFolder] that of the pictures that `drawMap` needs
   * @param {Fetch} [fetchFile] in place of `fetch`, for files that are not on a server
   * @returns {Promise<Water>}
   */
  static load(
    target: WebGL2RenderingContext | HTMLCanvasElement | OffscreenCanvas,
    folder: string | URL,
    mapFolder?: string | URL,
    fetchFile?: Fetch,
  ): Promise<Water>;
  /**
   * @private
   * @param {WebGL2RenderingContext} gl
   * @param {boolean} ownsCanvas
   * @param {Files} files
   * @param {boolean} hasMap
   */
  private constructor();
  /** Seconds since it was loaded. */
  time: number;
  /** @readonly @type {Level} */
  readonly level: Level;
  /** Frees its pictures and all that it made in the context. */
  destroy(): void;
  /** @param {number} seconds since the last update */
  update(seconds: number): void;
  /**
   * A parameter, or undefined if no body of water has it.
   * @param {string} name
   * @returns {Value | undefined}
   */
  get(name: string): Value | undefined;
  /**
   * Changes a parameter, in every body of water that has it.
   * @param {string} name
   * @param {Value} value
   */
  set(name: string, value: Value): void;
  /**
   * Starts a ring.
   * @param {number} x
   * @param {number} y
   * @param {number} [radius]
   */
  ring(x: number, y: number, radius?: number): void;
  /**
   * Trails a wake. Call it before every update.
   * @param {unknown} key of the swimmer's own
   * @param {number} x
   * @param {number} y
   * @param {number} [radius]
   */
  wake(key: unknown, x: number, y: number, radius?: number): void;
  /**
   * Mirrors a sprite about the line `y`, in the next `draw`.
   * @param {number} y
   * @param {DrawSprite} draw
   */
  reflect(y: number, draw: DrawSprite): void;
  /**
   * Whether water shows there.
   * @param {number} x
   * @param {number} y
   */
  isWater(x: number, y: number): boolean;
  /**
   * The current, in pixels a second.
   * @param {number} x
   * @param {number} y
   */
  current(
    x: number,
    y: number,
  ): {
    x: number;
    y: number;
  };
  /**
   * How far the swell lifts the surface.
   * @param {number} x
   * @param {number} y
   */
  height(x: number, y: number): number;
  /**
   * Draws the water, over the game's map.
   * @param {Camera} camera
   */
  draw(camera: Camera): void;
  /**
   * Draws what hangs over the water, and the scene's own sprites.
   * @param {Camera} camera
   */
  drawOver(camera: Camera): void;
  /**
   * Draws the rest of the map, for a game that has no tile map of its own.
   * @param {Camera} camera
   */
  drawMap(camera: Camera): void;
  /** Clears a canvas of its own. The browser also does, each time that it has shown it. */
  clear(): void;
  #private;
}
import type { Level } from "./types.js";
import type { Value } from "./types.js";
import type { DrawSprite } from "./types.js";
import type { Camera } from "./types.js";
import type { Fetch } from "./types.js";
