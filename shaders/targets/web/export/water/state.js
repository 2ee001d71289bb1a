/**
 * Sets the GL state that the water needs, and puts the game's back. The framebuffer, viewport,
 * scissor, stencil and colour mask stay the game's throughout.
 */

/**
 * @template T
 * @param {WebGL2RenderingContext} gl
 * @param {number} units how many texture units `draw` binds
 * @param {() => T} draw
 */
export function withDrawState(gl, units, draw) {
  const get = gl.getParameter.bind(gl);
  const program = get(gl.CURRENT_PROGRAM);
  const vertices = get(gl.VERTEX_ARRAY_BINDING);
  const buffer = get(gl.ARRAY_BUFFER_BINDING);
  const active = get(gl.ACTIVE_TEXTURE);
  const color = [gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_EQUATION_RGB].map(get);
  const alpha = [gl.BLEND_SRC_ALPHA, gl.BLEND_DST_ALPHA, gl.BLEND_EQUATION_ALPHA].map(get);
  const switches = [gl.BLEND, gl.CULL_FACE, gl.DEPTH_TEST];
  const wereOn = switches.map((name) => gl.isEnabled(name));
  const bound = Array.from({ length: units }, (_, unit) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    const before = [gl.TEXTURE_BINDING_2D, gl.TEXTURE_BINDING_2D_ARRAY, gl.SAMPLER_BINDING].map(
      get,
    );
    gl.bindSampler(unit, null);
    return before;
  });
  gl.enable(gl.BLEND);
  gl.disable(gl.CULL_FACE);
  gl.disable(gl.DEPTH_TEST);
  gl.blendEquation(gl.FUNC_ADD);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  try {
    return draw();
  } finally {
    bound.forEach(([flat, array, sampler], unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, flat);
      gl.bindTexture(gl.TEXTURE_2D_ARRAY, array);
      gl.bindSampler(unit, sampler);
    });
    switches.forEach((name, index) => (wereOn[index] ? gl.enable(name) : gl.disable(name)));
    gl.blendFuncSeparate(color[0], color[1], alpha[0], alpha[1]);
    gl.blendEquationSeparate(color[2], alpha[2]);
    gl.activeTexture(active);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bindVertexArray(vertices);
    gl.useProgram(program);
  }
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {boolean} premultiplies
 * @param {() => void} upload
 */
export function withUploadState(gl, premultiplies, upload) {
  const names = [
    gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL,
    gl.UNPACK_COLORSPACE_CONVERSION_WEBGL,
    gl.UNPACK_FLIP_Y_WEBGL,
    gl.UNPACK_ROW_LENGTH,
    gl.UNPACK_IMAGE_HEIGHT,
    gl.UNPACK_SKIP_PIXELS,
    gl.UNPACK_SKIP_ROWS,
    gl.UNPACK_SKIP_IMAGES,
  ];
  const before = names.map((name) => gl.getParameter(name));
  const buffer = gl.getParameter(gl.PIXEL_UNPACK_BUFFER_BINDING);
  for (const name of names) gl.pixelStorei(name, 0);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, premultiplies);
  gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
  try {
    upload();
  } finally {
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer);
    names.forEach((name, index) => gl.pixelStorei(name, before[index]));
  }
}
