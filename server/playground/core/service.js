/** The public API, which is all that the page knows of tarn. */
/** @import { Catalog, Files, Json, Report } from "./types.js" */

/** What errors call the scene. */
export const SCENE_NAME = "scene";
const TOKEN_KEY = "tarn-token";
const MOST_TRIES = 5;

/**
 * @typedef {object} Order
 * @property {Files} files with the input and tarn.json among them
 * @property {string} [map] the input, unless a scene is
 * @property {string} [scene]
 * @property {string} [level] of the map, which goes first among the overrides
 * @property {Record<string, Json>} [overrides]
 * @property {AbortSignal} [signal]
 */

/** A problem document, or any other failure in the same form. */
export class Problem extends Error {
  /** @param {{detail: string, code?: string, pointer?: string, file?: string, line?: number, missing?: string}} document */
  constructor({ detail, code, pointer, file, line, missing }) {
    super(detail);
    this.code = code;
    this.pointer = pointer;
    this.file = file;
    this.line = line;
    this.missing = missing ? [missing] : [];
  }

  /** @param {unknown} error */
  static from(error) {
    if (error instanceof Problem) return error;
    return new Problem({ detail: error instanceof Error ? error.message : String(error) });
  }
}

/** @param {Response} response */
async function problemOf(response) {
  const isProblem = response.headers.get("Content-Type")?.startsWith("application/problem+json");
  return new Problem(
    isProblem ? await response.json() : { detail: `The service answered ${response.status}.` },
  );
}

/**
 * All that the order sets over its files, as the command line's --set would.
 * @type {(order: Order) => [path: string, value: Json][]}
 */
export const overridesOf = ({ level, overrides }) =>
  Object.entries({ ...(level !== undefined && { "tilemap.level": level }), ...overrides });

/**
 * Names the parts of a form that holds the order's files. Browsers rewrite some characters in a
 * part's own name.
 * @param {Order} order
 */
export function manifestOf(order) {
  const { files, map, scene } = order;
  const overrides = overridesOf(order).map(([path, value]) => [path, JSON.stringify(value)]);
  return JSON.stringify({ files: [...files.keys()], map, scene, overrides });
}

/** @param {Order} order */
function formOf(order) {
  const form = new FormData();
  form.append("manifest", manifestOf(order));
  for (const blob of order.files.values()) form.append("file", blob, "file");
  return form;
}

export class Service {
  token = sessionStorage.getItem(TOKEN_KEY);
  /** @type {Promise<string> | undefined} */
  #asking;
  #askForToken;

  /** @param {(wasWrong: boolean) => Promise<string>} askForToken */
  constructor(askForToken) {
    this.#askForToken = askForToken;
  }

  /** @returns {Promise<Catalog>} */
  async catalog() {
    const [effects, styles, schema] = await Promise.all(
      ["effects", "styles", "schema.json"].map(async (name) => (await this.#ask(name)).json()),
    );
    return { ...effects, ...styles, schema };
  }

  /** @param {Order} order */
  async render(order) {
    return (await this.#post("render", formOf(order), order.signal)).blob();
  }

  /**
   * A render, with its frame rate if `max_bytes` has lowered that.
   * @param {Order} order
   */
  async animate(order) {
    const response = await this.#post("render", formOf(order), order.signal);
    const fps = Number(response.headers.get("Tarn-Reduced")?.match(/fps=([^,]+)/)?.[1]);
    return { blob: await response.blob(), fps: fps || undefined };
  }

  /**
   * @param {Order} order
   * @param {string} target
   */
  async export(order, target) {
    return (await this.#post(`export?to=${target}`, formOf(order), order.signal)).blob();
  }

  /**
   * @param {Order} order
   * @returns {Promise<Report>}
   */
  async inspect(order) {
    return (await this.#post("inspect", formOf(order), order.signal)).json();
  }

  /**
   * @param {Blob} archive
   * @returns {Promise<Files>}
   */
  async unpack(archive) {
    /** @type {{files: Record<string, string>}} */
    const { files } = await (await this.#post("unpack", archive)).json();
    /** @type {(base64: string) => Blob} */
    const decode = (base64) => new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]);
    return new Map(Object.entries(files).map(([path, base64]) => [path, decode(base64)]));
  }

  /**
   * Previews are never asked for twice, so they would only push others' results out of the cache.
   * @param {string} route
   * @param {BodyInit} body
   * @param {AbortSignal} [signal]
   */
  #post(route, body, signal) {
    return this.#ask(route, { method: "POST", body, signal, cache: "no-store" });
  }

  /**
   * @param {string} route
   * @param {RequestInit} [options]
   */
  async #ask(route, options = {}) {
    for (let tries = 1; ;) {
      const { token } = this;
      const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
      const response = await fetch(`v1/${route}`, { ...options, headers }).catch(() => {
        throw new Problem({ detail: "The service does not answer. Is tarn serve still running?" });
      });
      if (response.ok) return response;
      if (response.status === 401) {
        if (token === this.token) await this.#renewToken();
      } else if (response.status === 503 && tries++ < MOST_TRIES) {
        const seconds = Number(response.headers.get("Retry-After")) || 1;
        await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
      } else {
        throw await problemOf(response);
      }
    }
  }

  async #renewToken() {
    this.#asking ??= this.#askForToken(this.token !== null);
    this.token = await this.#asking;
    this.#asking = undefined;
    sessionStorage.setItem(TOKEN_KEY, this.token);
  }
}
