uniform float strip_rows;
out vec2 slot;

// Half the viewport, which is twice the strip's size. A triangle that had to be clipped would become
// two, and llvmpipe shades the blocks along their seam twice.
void cover_strip() {
    vec2 corner = vec2(gl_VertexID == 1, gl_VertexID == 2) * 2.0;
    gl_Position = vec4(corner - 1.0, 0.0, 1.0);
    slot = corner * vec2(1.0, strip_rows);
}
