/*{
  "description": "Lets a pebbly bed show through the shallow edges.",
  "stages": {"paint": 25},
  "state": {"sand": "vec4"},
  "parameters": {
    "strength": {"type": "number", "default": 0.55, "range": [0, 1],
                 "description": "How clearly it shows at the very shore."},
    "reach": {"type": "number", "default": 11, "range": [1, 60], "unit": "pixels",
              "description": "How far out it can be seen."},
    "color": {"type": "color", "default": "auto",
              "description": "Its colour; auto is sand seen through the water."},
    "steps": {"type": "integer", "default": 4, "range": [0, 16],
              "description": "The number of shades that it fades through; 0 is smooth."},
    "image": {"type": "image", "description": "A seamless picture of the bed to use instead."}
  }
}*/

void bed_prepare(inout State state) {
    state.bed_sand = color_or(bed_color, state.base_color * vec3(0.5, 0.95, 0.7) + vec3(0.24, 0.3, 0.24));
}

void bed_paint(State state, inout Water water) {
    vec2 at = water.position + water.slope * 0.9;
    float pebble = noise(spot(at, vec2(0.3, 0.42)), 60u).x;
    vec4 bed = state.bed_sand;
    bed.rgb *= 1.0 + 0.16 * step(0.4, pebble) - 0.2 * step(pebble, -0.35);
    if (bed_image_given)
        bed = image_at(bed_image, at);
    float shallow = clamp(1.0 - water.shore / bed_reach + 0.08 * pebble, 0.0, 1.0);
    water.color = lay_on(water.color, bed, in_steps(shallow, bed_steps) * bed_strength);
}
