/*{
  "description": "Tilts each pool's surface away, as if seen from the side and a little above.",
  "stages": {"warp": 20},
  "fields": ["pools"],
  "parameters": {
    "amount": {"type": "number", "default": 0.555, "range": [0, 4],
               "description": "How much larger the near edge looks than the far one."},
    "matrix": {"type": "matrix", "default": [[0, 0, 0], [0, 0, 0], [0, 0, 0]],
               "description": "Three rows to use instead, unless all are zero. With u and v from 0 to 1 across a pool, each row's dot product with (u, v, 1) gives x, y and w, and the result is (x, y) / w."}
  }
}*/

void perspective_warp(inout Water water) {
    Pool pool = pool_at(water);
    vec2 at = (water.plane - pool.corner) / pool.size;
    float w = 1.0 + perspective_amount * at.y;
    // In a long, shallow pool the far ends would be sheared flat.
    float narrowing = mix(1.0, 1.0 / w, min(5.0 * pool.size.y / pool.size.x, 1.0));
    vec2 tilted = vec2(0.5 + (at.x - 0.5) * narrowing, at.y * (1.0 + perspective_amount) / w);
    vec3 projected = vec3(at, 1.0) * perspective_matrix;
    if (!pool.falls)
        water.plane = pool.corner + pool.size * (projected.z != 0.0 ? projected.xy / projected.z : tilted);
}
