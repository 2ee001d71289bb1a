/*{
  "description": "Lets strings of bubbles rise through a pool seen from the side.",
  "stages": {"paint": 82},
  "fields": ["pools"],
  "state": {"rise": "vec4", "light": "vec4"},
  "parameters": {
    "amount": {"type": "number", "default": 0.45, "range": [0, 1], "description": "How many strings there are."},
    "size": {"type": "number", "default": 2.4, "range": [1, 16], "unit": "pixels",
             "description": "The radius of the largest bubbles."},
    "speed": {"type": "number", "default": 18, "range": [1, 120], "unit": "pixels a second",
              "description": "How fast they rise."},
    "color": {"type": "color", "default": "auto", "description": "Their rims; auto is almost white."}
  }
}*/

void bubbles_prepare(inout State state) {
    // A string is a ladder that climbs a whole number of rungs in a loop.
    float climb = max(bubbles_speed * loop_seconds, 4.0 * bubbles_size);
    float rungs = max(floor(climb / (7.5 * bubbles_size) + 0.5), 1.0);
    state.bubbles_rise = vec4(climb / rungs, rungs, rungs * (loop_time / loop_seconds), 9.0 * bubbles_size);
    state.bubbles_light = color_or(bubbles_color, pale_water(state.base_color, 0.9, 0.55));
}

void bubbles_paint(State state, inout Water water) {
    Pool pool = pool_at(water);
    vec2 at = water.plane;
    float gap = state.bubbles_rise.x, rungs = state.bubbles_rise.y, width = state.bubbles_rise.w;
    float column = floor(at.x / width);
    vec2 string = random(Spot(vec2(column, 0.0), vec2(4096.0)), 51u);
    float climbed = state.bubbles_rise.z + 9.0 * string.y;
    float rung = floor(at.y / gap + climbed);
    vec2 own = random(Spot(vec2(column, rung - rungs * floor((rung + 0.5) / rungs)), vec2(4096.0)), 52u);
    float y = (rung + 0.5 - climbed) * gap + own.x * (0.5 * gap - bubbles_size - 1.0);
    float x = (column + 0.5 + 0.2 * string.y) * width + 0.7 * bubbles_size * sine(y * 0.035 + own.y);
    // They grow on the way up from where their string starts.
    float risen = 1.0 - (y - pool.corner.y) / (pool.size.y * (0.9 + 0.3 * string.y));
    float radius = bubbles_size * (0.3 + 0.7 * risen) * (0.85 + 0.35 * own.y);
    bool shows = !pool.falls && risen > 0.0 && 0.5 + 0.5 * string.x < bubbles_amount;
    float light = bubble(at - floor(vec2(x, y)) - 0.5, radius);
    water.color = lay_on(water.color, state.bubbles_light, shows ? light : 0.0);
}
