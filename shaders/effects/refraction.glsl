/*{
  "description": "Shows the level and its sprites through a pool seen from the side, wavering.",
  "stages": {"paint": 5},
  "fields": ["pools", "scenery"],
  "state": {"waves": "vec4"},
  "parameters": {
    "strength": {"type": "number", "default": 1.2, "range": [0, 12], "unit": "pixels",
                 "description": "How far it pushes them sideways."},
    "length": {"type": "number", "default": 26, "range": [4, 256], "unit": "pixels",
               "description": "The height of one waver, adjusted to fit the loop."},
    "speed": {"type": "number", "default": 13, "range": [-120, 120], "unit": "pixels a second",
              "description": "How fast the wavers rise."},
    "sprites": {"type": "boolean", "default": true,
                "description": "Puts sprites in the water; false leaves them in front of it."}
  }
}*/

void refraction_prepare(inout State state) {
    state.refraction_waves = vec4(travel(refraction_length, -refraction_speed), turn(2.7), 0.0);
}

void refraction_paint(State state, inout Water water) {
    Pool pool = pool_at(water);
    vec2 at = water.plane;
    // Whole rows move together, which keeps pixel art's outlines whole.
    float phase = at.y * state.refraction_waves.x - state.refraction_waves.y;
    float push = sine(phase + 0.2 * sine(at.x * 0.006 + state.refraction_waves.z));
    // What crosses the surface stays in one piece.
    push *= pool.falls ? 0.0 : refraction_strength * clamp((at.y - pool.corner.y - 3.0) * 0.12, 0.0, 1.0);
    vec2 offset = vec2(art_at(water, vec2(push, 0.0)).a > 0.0 ? push : 0.0, 0.0);
    water.color = lay_on(water.color, scenery_at(water, offset), 1.0);
}
