/** A level's programs, meshes and textures in one GL context. */
/** @import { Files } from "./files.js" */
/** @import { Rect, Value } from "./types.js" */
import { withDrawState, withUploadState } from "./state.js";

const VERTEX_SHADER = `#version 300 es
uniform mat3 water_to_clip;
layout(location = 0) in vec2 corner;
out vec2 water_place;
void main() {
    water_place = corner;
    gl_Position = vec4((water_to_clip * vec3(corner, 1.0)).xy, 0.0, 1.0);
}`;

/**
 * @typedef {{name: string, type: number, location: WebGLUniformLocation | null}} Uniform
 * @typedef {{handle: WebGLProgram, values: Uniform[], samplers: Uniform[]}} Program
 * @typedef {object} Pass
 * @property {Program} program
 * @property {WebGLVertexArrayObject} vertices
 * @property {number} count of vertices
 * @property {Record<string, string>} images the texture for each of its own samplers
 */

/** @param {Rect} rect */
function trianglesOf([left, top, width, height]) {
  const [right, bottom] = [left + width, top + height];
  return [left, top, right, top, left, bottom, right, top, right, bottom, left, bottom];
}

/** @param {WebGL2RenderingContext} gl @param {Uniform} uniform @param {number[]} numbers */
function send(gl, { type, location }, numbers) {
  if (type === gl.FLOAT) gl.uniform1fv(location, numbers);
  else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, numbers);
  else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, numbers);
  else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, numbers);
  else gl.uniformMatrix3fv(location, false, numbers);
}

export class Renderer {
  #gl;
  /** @type {(() => void)[]} */
  #deletions = [];
  /** By file, or by uniform. @type {Map<string, WebGLTexture>} */
  #textures = new Map();

  /** @param {WebGL2RenderingContext} gl @param {Files} files */
  constructor(gl, files) {
    const { level } = files;
    this.#gl = gl;
    try {
      const picture = this.#link(files.picture);
      this.bodies = level.bodies.map(({ rects, images }, index) =>
        this.#createPass(this.#link(files.shaders[index]), rects, images),
      );
      this.over = this.#createPass(picture, level.over, {});
      this.map = this.#createPass(picture, [[0, 0, level.window[2], level.window[3]]], {});
      this.#uploadFiles(files);
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  destroy() {
    for (const deletion of this.#deletions.splice(0)) deletion();
  }

  /** @param {string} source @returns {Program} */
  #link(source) {
    const gl = this.#gl;
    const handle = gl.createProgram();
    this.#deletions.push(() => gl.deleteProgram(handle));
    const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      this.#deletions.push(() => gl.deleteShader(shader));
      gl.shaderSource(shader, type === gl.VERTEX_SHADER ? VERTEX_SHADER : source);
      gl.compileShader(shader);
      gl.attachShader(handle, shader);
      return shader;
    });
    gl.linkProgram(handle);
    if (!gl.getProgramParameter(handle, gl.LINK_STATUS)) {
      const log = gl.getShaderInfoLog(shaders[1]) || gl.getProgramInfoLog(handle);
      throw new Error(`The water's shader does not compile: ${log}`);
    }
    /** @type {Program} */
    const program = { handle, values: [], samplers: [] };
    for (let index = gl.getProgramParameter(handle, gl.ACTIVE_UNIFORMS); index--;) {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(handle, index));
      const isSampler = type === gl.SAMPLER_2D || type === gl.SAMPLER_2D_ARRAY;
      const location = gl.getUniformLocation(handle, name);
      program[isSampler ? "samplers" : "values"].push({
        name: name.replace("[0]", ""),
        type,
        location,
      });
    }
    return program;
  }

  /**
   * @param {Program} program
   * @param {Rect[]} rects
   * @param {Record<string, string>} images
   * @returns {Pass}
   */
  #createPass(program, rects, images) {
    const gl = this.#gl;
    const vertices = gl.createVertexArray();
    const buffer = gl.createBuffer();
    this.#deletions.push(() => gl.deleteVertexArray(vertices));
    this.#deletions.push(() => gl.deleteBuffer(buffer));
    withDrawState(gl, 0, () => {
      gl.bindVertexArray(vertices);
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(rects.flatMap(trianglesOf)), gl.STATIC_DRAW);
      gl.enableVertexAttribArray(0);
      gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    });
    return { program, vertices, count: rects.length * 6, images };
  }

  /**
   * @param {string} name
   * @param {number} target
   * @param {boolean} premultiplies
   * @param {() => void} upload
   */
  #fillTexture(name, target, premultiplies, upload) {
    const gl = this.#gl;
    const texture = this.#textures.get(name) ?? gl.createTexture();
    if (!this.#textures.has(name)) this.#deletions.push(() => gl.deleteTexture(texture));
    this.#textures.set(name, texture);
    const binding = target === gl.TEXTURE_2D ? gl.TEXTURE_BINDING_2D : gl.TEXTURE_BINDING_2D_ARRAY;
    const before = gl.getParameter(binding);
    gl.bindTexture(target, texture);
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    withUploadState(gl, premultiplies, upload);
    gl.bindTexture(target, before);
  }

  /** @param {string} name @param {TexImageSource} image @param {boolean} premultiplies */
  upload(name, image, premultiplies) {
    const gl = this.#gl;
    this.#fillTexture(name, gl.TEXTURE_2D, premultiplies, () =>
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image),
    );
  }

  /** @param {Files} files */
  #uploadFiles({ level, pages, images }) {
    const gl = this.#gl;
    const { TEXTURE_2D_ARRAY: target, RGBA, UNSIGNED_BYTE } = gl;
    const [width, height] = level.page_size;
    this.#fillTexture("water_pages", target, false, () =>
      gl.texStorage3D(target, 1, gl.RGBA8, width, height, pages.length),
    );
    for (const [file, image] of images) {
      const layer = pages.indexOf(file);
      if (layer < 0) {
        this.upload(file === "index.png" ? "water_index" : file, image, false);
      } else {
        this.#fillTexture("water_pages", target, false, () =>
          gl.texSubImage3D(target, 0, 0, 0, layer, width, height, 1, RGBA, UNSIGNED_BYTE, image),
        );
      }
    }
  }

  /** @param {Pass} pass @param {Record<string, Value>} values of its uniforms */
  draw({ program, vertices, count, images }, values) {
    const gl = this.#gl;
    if (!count) return;
    withDrawState(gl, program.samplers.length, () => {
      gl.useProgram(program.handle);
      for (const uniform of program.values) {
        const numbers = [values[uniform.name] ?? []].flat();
        if (numbers.length) send(gl, uniform, numbers);
      }
      program.samplers.forEach(({ name, type, location }, unit) => {
        // A sampler with nothing to read still needs a texture.
        const texture =
          this.#textures.get(images[name] ?? name) ?? this.#textures.get("water_index") ?? null;
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(type === gl.SAMPLER_2D ? gl.TEXTURE_2D : gl.TEXTURE_2D_ARRAY, texture);
        gl.uniform1i(location, unit);
      });
      gl.bindVertexArray(vertices);
      gl.drawArrays(gl.TRIANGLES, 0, count);
    });
  }
}
