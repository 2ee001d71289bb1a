/*{
  "description": "Makes waterfalls stream, with a lip, and churn, mist and rings at the foot. It is on unless turned off.",
  "on_by_default": true,
  "stages": {"warp": 11, "paint": 96},
  "fields": ["falls"],
  "state": {"fast": "vec4", "pace": "vec4", "rings": "vec2", "beat": "float", "at": "vec2", "near": "vec4",
            "bare": "float"},
  "parameters": {
    "where": {"type": "where",
              "description": "Which part of the map is falling: selectors, as for a body. auto is the falls that tarn finds, as when this is left out."},
    "speed": {"type": "number", "default": 56, "range": [8, 240], "unit": "pixels a second",
              "description": "How fast the water falls, adjusted to fit the loop."},
    "streaks": {"type": "number", "default": 0.5, "range": [0, 1],
                "description": "How clearly light and dark streaks run down over the art."},
    "lip": {"type": "number", "default": 3, "range": [0, 12], "unit": "pixels",
            "description": "The height of the bright edge at the top."},
    "churn": {"type": "number", "default": 1, "range": [0, 2],
              "description": "How much foam there is at the foot."},
    "mist": {"type": "number", "default": 0.6, "range": [0, 1],
             "description": "How thick the mist is that rises from the foot."},
    "rings": {"type": "number", "default": 0.85, "range": [0, 1],
              "description": "How clear the rings are that spread from the foot."},
    "color": {"type": "color", "default": "auto", "description": "The foam; auto is almost white."}
  }
}*/

void falls_prepare(inout State state) {
    state.falls_fast = vec4(travel(37.0, falls_speed * 1.25), travel(59.0, falls_speed * 1.7));
    state.falls_pace = pace(0.7);
    state.falls_rings = travel(11.0, 14.0);
    state.falls_beat = turn(0.45);
    state.falls_at = vec2(0.0);
    state.falls_near = vec4(0.0);
    state.falls_bare = 0.0;
}

// Runs before the surface is bent, since a fall is no part of it.
void falls_warp(inout State state, inout Water water) {
    Fall fall = fall_at(water);
    state.falls_at = water.plane;
    state.falls_near = vec4(fall.lip, fall.foot, fall.falling ? fall.period : 0.0, fall.churn);
#ifndef WITH_flow
    // Still water is drawn toward the lip, and pushed away from the foot.
    water.flow.y += 0.3 * falls_speed * max(1.0 - min(fall.lip, fall.foot) * (1.0 / 48.0), 0.0);
#endif
}

// The art, moved down. Each strand jumps back by a period at a time of its own: in art that repeats
// this cannot be seen, and any other art is drawn out into strands.
vec3 falls_art(Water water, Fall fall, float strand) {
    float moved = floor(turn(fall.period / falls_speed) * fall.period);
    float up = moved - fall.period * floor(moved / fall.period + 0.5 + 0.4 * strand);
    // What the artist drew at the lip and the foot stays there.
    float top = fall.lip - 5.0, bottom = 7.0 - fall.foot;
    up += fall.period * (step(up, bottom) - step(top, up));
    vec4 source = art_at(water, vec2(0.0, -up));
    bool inside = up < top && up > bottom && top > 0.0 && fall.period > 1.0;
    return inside && source.a > 0.0 ? source.rgb : art_at(water, vec2(0.0)).rgb;
}

// A tinted body keeps the light and shade of its fall.
vec3 falls_tinted(vec3 base, vec3 art) {
    float light = dot(art - own_color, vec3(0.5, 0.9, 0.3));
    return mix(art, shade(base, clamp(light, -0.8, 1.0)), min(distance(base, own_color) * 8.0, 1.0));
}

vec3 falls_stream(State state, Water water, Fall fall, vec3 foam) {
    vec2 strand = random(spot(vec2(state.falls_at.x, 0.0), vec2(0.6)), 300u);
    vec3 color = falls_tinted(state.base_color, falls_art(water, fall, strand.x));
    // Streaks have a bright head and a dimmer tail.
    vec2 wave = strand.y > 0.0 ? state.falls_fast.xy : state.falls_fast.zw;
    float along = fract(state.falls_at.y * tiled(wave.xx, 1.0).x - wave.y + 7.0 * strand.x);
    float light = abs(strand.y) > 0.45 ? 0.5 * step(0.7, along) + 0.5 * step(0.88, along) : -0.3 * step(0.65, along);
    color = shade(color, light * falls_streaks);
    // The lip is smooth at the top, and tears into teeth.
    float teeth = falls_lip * (1.5 + 0.7 * strand.y + 0.5 * sine(state.falls_beat + 3.0 * strand.x));
    color = mix(color, lighten(color, 0.55), step(fall.lip, teeth));
    return mix(color, foam, 0.7 * step(fall.lip, 0.45 * teeth) * step(0.25 * falls_lip, fall.lip));
}

// Billows that move away from the foot: up the fall, and out over the water.
vec2 falls_billows(State state, Fall fall) {
    Drift copies = drift(state.falls_pace, 0.0);
    vec2 velocity = vec2(0.0, fall.falling ? -13.0 : 11.0), frequency = vec2(0.19, 0.24);
    return noise(spot(state.falls_at - velocity * copies.age.x, frequency), copies.key.x + 310u) * copies.weight.x +
           noise(beside(spot(state.falls_at - velocity * copies.age.y, frequency), vec2(0.5)), copies.key.y + 310u) * copies.weight.y;
}

void falls_paint(inout State state, inout Water water) {
#if FIELD_falls
    vec4 near = state.falls_near;
    Fall fall = Fall(near.z > 0.0, near.x, near.y, max(near.z, 1.0), near.w);
    vec4 foam = color_or(falls_color, pale_water(state.base_color, 0.9, 0.8));
    vec3 pale = mix(lighten(state.base_color, 0.55), foam.rgb, 0.35);
    vec2 billows = falls_billows(state, fall);
    vec3 color = fall.falling ? falls_stream(state, water, fall, foam.rgb) : water.color;

    float left = 1.0 - fall.foot / (19.0 + 4.0 * fall.churn);
    // Under a wide fall they would be ruled lines.
    vec2 across = state.falls_at.x * tiled(vec2(1.0 / 43.0, 1.0 / 19.0), 1.0);
    float bend = 0.14 * fall.churn * (sine(across.x) + 0.5 * sine(across.y + state.falls_rings.y));
    float crest = fract((fall.foot + bend + 0.7 * billows.x) * state.falls_rings.x - state.falls_rings.y);
    float ring = fall.falling || left < 0.0 ? 0.0 : falls_rings * step(0.6 - 3.2 * left, billows.y);
    color = darken(color, 0.16 * ring * step(0.78, crest));
    color = mix(color, pale, ring * step(crest, 0.1 + 0.22 * left) * (left > 0.3 ? 1.0 : 0.6));

    float thick = 1.0 - fall.foot / (fall.churn * (fall.falling ? 4.2 : 1.9)) + 0.1 * billows.y;
    float mist = falls_mist * (0.35 * step(0.2, thick) + 0.4 * step(0.5, thick));
    color = mix(color, pale, mist);

    // Foam is a white mass with shaded hollows and a pale rim, and throws off flecks.
    float mass = falls_churn * (1.0 + 0.5 * billows.x) - fall.foot / fall.churn;
    float fleck = step(0.5 - 0.16 * mass, billows.x) * step(-2.0 * falls_churn, mass);
    float cover = max(step(0.0, mass), fleck) * foam.a * step(0.001, falls_churn);
    color = mix(color, mass > 0.22 && billows.y > -0.35 ? foam.rgb : pale, cover);

    state.falls_bare = fall.falling ? 1.0 - cover : 0.0;

    // Foam stands above a waterline that has dipped.
    bool solid = fall.falling || cover > 0.0;
    water.color = color;
    water.opacity = solid ? 1.0 : water.opacity;
    water.alpha = solid ? 1.0 : water.alpha;
#endif
}
