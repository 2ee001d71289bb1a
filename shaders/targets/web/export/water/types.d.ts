/** A number, or the numbers of a point, a colour (four, from 0 to 1) or a matrix. */
export type Value = number | number[];

/** Left, top, width and height. */
export type Rect = [number, number, number, number];

/**
 * The map's point at the viewport's top left corner, and the viewport's pixels to one of the map's.
 * Or the nine numbers, column by column, of an affine matrix from map pixels to clip space.
 */
export type Camera = { x: number; y: number; zoom?: number } | ArrayLike<number>;

/** Gives a file by its address, as `fetch` does. */
export type Fetch = (url: string) => Promise<Response>;

/** Draws a sprite upright, in map pixels. */
export type DrawSprite = (context: OffscreenCanvasRenderingContext2D) => void;

export interface Body {
  /** Its file in water/shaders. */
  shader: string;
  uniforms: Record<string, Value>;
  /** The file of each image parameter. */
  images: Record<string, string>;
  /** Whether its shader reads the game's sprites upside down. */
  reflects: boolean;
  /** Whether it reads them upright. */
  mirrors: boolean;
  /** It is no water, but the sky's backdrop and the room for splashes. */
  air?: boolean;
  /** What must be drawn, in the planes' pixels. */
  rects: Rect[];
  /** For an editor that changes the uniforms as the scene would. */
  tuning: {
    /** Which of the scene's bodies gives the values, from 0. */
    water: number;
    /** Each uniform's "effect.parameter" in the scene. */
    keys: Record<string, string>;
    /** The places of a uniform's numbers that also shaped the level's files. */
    baked: Record<string, number[]>;
  };
}

/** What level.json holds. */
export interface Level {
  format: number;
  /** The part of the map that tarn rendered, in map pixels. */
  view: Rect;
  /** That render's pixels to one of the map's. */
  scale: number;
  /** The planes' pixels to one of the map's. */
  density: number;
  /** What the planes cover, in their own pixels. */
  window: Rect;
  tiles: boolean;
  start: number;
  loop_seconds: number;
  frames: number;
  fps: number;
  page_size: [number, number];
  blocks: [number, number];
  pages: { file: string; plane: string; x: number; y: number }[];
  bodies: Body[];
  over: Rect[];
  /** The ripples of the scene's own sprites, for each frame. */
  wakes: number[][];
}
